/** What looks at long waits: stall reports, deadlines and inquiries into mismatches. */
@NullMarked
package io.roundhouse.internal.watchdog;

import org.jspecify.annotations.NullMarked;
