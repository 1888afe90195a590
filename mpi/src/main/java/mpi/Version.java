package mpi;

/** The version of the MPI standard that Open MPI's dialect follows. */
public final class Version {
  Version() {}

  public int getVersion() {
    return MPI.VERSION;
  }

  public int getSubVersion() {
    return MPI.SUBVERSION;
  }
}
