/** Who is alive: the spreading of failures and revocations, and agreement among the survivors. */
@NullMarked
package io.roundhouse.internal.membership;

import org.jspecify.annotations.NullMarked;
