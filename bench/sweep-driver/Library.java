import module java.base;

/** Who takes turns. */
enum Library {
  ROUNDHOUSE("Roundhouse"),
  OTHER("the other Roundhouse"),
  OPENMPI("Open MPI"),
  OPENMPI_SM("Open MPI sm"),
  MPICH("MPICH");

  final String title;

  Library(String title) {
    this.title = title;
  }

  boolean isJava() {
    return this == ROUNDHOUSE || this == OTHER;
  }

  String key() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
