package io.roundhouse.internal.rail;

import io.roundhouse.internal.wire.Topic;

/** An advertised receive, as the matching actor hands it to a rail. */
public record Invitation(Channel channel, Topic topic, long unseen, int length) {}
