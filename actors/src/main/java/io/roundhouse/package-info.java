/**
 * Asynchronous, MPI-style communication for the JVM.
 *
 * <p>A job is several processes that run the same program. Each is called a rank. A rank joins the
 * job with {@link io.roundhouse.Roundhouse#start()}, and sends messages and runs collectives on a
 * {@link io.roundhouse.Communicator}. It passes its arrays as {@link io.roundhouse.Buffer} views.
 * Every operation returns a {@link io.roundhouse.Request} at once, and finishes in the background.
 *
 * {@snippet :
 * try (Roundhouse job = Roundhouse.start()) {
 *   double[] values = {1, job.world().rank()};
 *   job.world().allreduce(Buffer.of(values), Reduction.SUM).join();
 * }
 * }
 */
@NullMarked
package io.roundhouse;

import org.jspecify.annotations.NullMarked;
