/** The superpipeline: the copy and post actors that each rail has for large messages. */
@NullMarked
package io.roundhouse.internal.pipeline;

import org.jspecify.annotations.NullMarked;
