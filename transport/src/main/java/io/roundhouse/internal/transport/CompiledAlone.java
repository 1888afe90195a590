package io.roundhouse.internal.transport;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a stage of the small path or a vectorised loop, which the optimising compiler should
 * compile once, and not again inside each caller. The build sees to that with {@code
 * .mvn/PadStages.java}.
 */
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface CompiledAlone {}
