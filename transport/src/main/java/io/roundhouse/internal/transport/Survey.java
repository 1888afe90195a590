package io.roundhouse.internal.transport;

import java.util.List;
import java.util.Optional;

/**
 * What a transport found on this host.
 *
 * @param problem why there are no ports at all, such as a missing library
 */
public record Survey(List<PortReport> ports, Optional<Problem> problem) {}
