package io.roundhouse;

/**
 * What a waiting message holds.
 *
 * @param status its source, its tag and the number of its elements
 * @param type the type of its elements
 */
public record Preview(Status status, ElementType type) {}
