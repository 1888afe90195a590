/** Requests: how they end, and how threads and callbacks wait for that. */
@NullMarked
package io.roundhouse.internal.request;

import org.jspecify.annotations.NullMarked;
