package io.roundhouse.internal.transport;

import java.util.List;

/**
 * One end's half of a link's handshake. It travels over the control socket.
 *
 * @param words whatever the transport needs, such as a queue pair number and memory keys
 * @param descriptors file descriptors to pass, which only ranks on one host can do
 */
public record LinkOffer(List<Long> words, List<Integer> descriptors) {}
