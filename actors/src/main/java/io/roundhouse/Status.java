package io.roundhouse;

/**
 * What a receive or probe found.
 *
 * @param source the sender's rank in the communicator
 * @param tag the message's tag
 * @param count the message's length in elements
 */
public record Status(int source, int tag, long count) {}
