package io.roundhouse;

/**
 * An object that has arrived.
 *
 * @param value the object
 * @param source the sender's rank in the communicator
 * @param tag the message's tag
 * @param <T> the object's type
 */
public record Received<T>(T value, int source, int tag) {}
