package io.roundhouse.internal.transfer;

import io.roundhouse.internal.wire.Fault;
import org.jspecify.annotations.Nullable;

/** Says which transfers have to fail, and why. */
public interface Selection {
  @Nullable Fault on(Transfer transfer);
}
