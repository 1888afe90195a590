package mpjdev;

/** The compiler refuses to import a package that has no class. */
final class Placeholder {
  private Placeholder() {}
}
