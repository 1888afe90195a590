/** Lists of hosts as people write them, and which rank goes where. */
@NullMarked
package io.roundhouse.internal.cli.hosts;

import org.jspecify.annotations.NullMarked;
