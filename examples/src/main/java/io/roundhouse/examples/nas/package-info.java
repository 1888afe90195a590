/**
 * The FT and CG problems of the NAS Parallel Benchmarks. The problems and their answers were
 * published by NASA Ames Research Center (D. Bailey and others). These programs solve them in their
 * own way, so their times are not NAS benchmark results.
 */
@NullMarked
package io.roundhouse.examples.nas;

import org.jspecify.annotations.NullMarked;
