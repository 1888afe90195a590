package io.roundhouse.internal.cli;

import io.roundhouse.internal.cli.launch.ClassPath;
import picocli.CommandLine.Command;

/** {@code roundhouse classpath}. */
@Command(name = "classpath", description = "Print the class path that a program needs.")
final class ClasspathCommand implements Runnable {
  @Override
  public void run() {
    System.out.println(ClassPath.ofLibrary());
  }
}
