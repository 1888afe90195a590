/** MPJ Express has its devices here. Programs import the package, though they use nothing of it. */
@NullMarked
package mpjdev;

import org.jspecify.annotations.NullMarked;
