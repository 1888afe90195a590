package io.roundhouse.internal.cli.threads;

import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.nio.ByteBuffer;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Gives a rank its own copy of each class on the JVM's class path, and so its own static fields.
 * Only the engine and its libraries are shared, so that they are compiled once.
 */
final class RankLoader extends URLClassLoader {
  /** A program may hand the logger that SLF4J has found to that logger's own classes. */
  private static final Pattern SHARED =
      Pattern.compile(
          "io\\.roundhouse\\.[^.]+|(java|io\\.roundhouse\\.(internal|akka|testkit|toolkit)|akka|scala|com\\.typesafe\\.config|org\\.agrona|picocli"
              + "|org\\.slf4j|ch\\.qos\\.logback|org\\.apache\\.(log4j|logging))\\..+");

  private static final Map<String, Optional<Original>> ORIGINALS = new ConcurrentHashMap<>();

  static {
    registerAsParallelCapable();
  }

  /** A class as all ranks define it, and the jar or folder that it came from. */
  private record Original(ByteBuffer code, URL home, @Nullable Manifest manifest) {}

  final ThreadRank rank;

  RankLoader(ThreadRank rank) {
    super("rank-" + rank.rank, new URL[0], ClassLoader.getSystemClassLoader());
    this.rank = rank;
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    Original original = ORIGINALS.computeIfAbsent(name, RankLoader::read).orElse(null);
    if (original == null) {
      return super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded != null ? loaded : define(name, original);
    }
  }

  private Class<?> define(String name, Original original) {
    if (original.manifest != null && name.contains(".")) {
      describePackage(name.substring(0, name.lastIndexOf('.')), original.manifest, original.home);
    }
    return defineClass(
        name, original.code.duplicate(), new CodeSource(original.home, (CodeSigner[]) null));
  }

  private void describePackage(String name, Manifest manifest, URL home) {
    try {
      definePackage(name, manifest, home);
    } catch (IllegalArgumentException known) {
      // An earlier class of the package has done it.
    }
  }

  /** Empty for a class that is shared, or is not on the class path. */
  private static Optional<Original> read(String name) {
    String file = name.replace('.', '/') + ".class";
    URL url = SHARED.matcher(name).matches() ? null : ClassLoader.getSystemResource(file);
    if (url == null || url.getProtocol().equals("jrt")) {
      return Optional.empty();
    }
    try {
      URLConnection source = url.openConnection();
      try (InputStream bytes = source.getInputStream()) {
        ByteBuffer code = ByteBuffer.wrap(Redirection.of(bytes.readAllBytes()));
        return Optional.of(
            source instanceof JarURLConnection jar
                ? new Original(code, jar.getJarFileURL(), jar.getManifest())
                : new Original(
                    code,
                    URI.create(url.toString())
                        .resolve("./" + "../".repeat(file.split("/", -1).length - 1))
                        .toURL(),
                    null));
      }
    } catch (IOException | IllegalArgumentException e) {
      throw new LinkageError("cannot read the class " + name + " from " + url, e);
    }
  }
}
