package io.roundhouse.internal.cli.launch;

import static java.util.stream.Collectors.joining;

import io.roundhouse.internal.cli.hosts.Host;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Starts a rank on another host. The remote command is always plain {@code sh}, which reads a
 * script from standard input. So no argument passes through a login shell, whose quoting rules are
 * unknown.
 *
 * @param text a command as typed in a shell, to which the host and the remote command are added
 */
record RemoteShell(String text) {
  /** It never prompts, and gives up on a host that has gone. */
  static final RemoteShell SSH =
      new RemoteShell("ssh -T -o BatchMode=yes -o ConnectTimeout=30 -o ServerAliveInterval=20");

  /** The script's last word. Until then sh may read ahead, and would swallow the secret. */
  static final String READY = "roundhouse: ready for the secret\n";

  /** They decide how a JVM decodes its arguments. */
  private static final List<String> LOCALE_VARIABLES = List.of("LANG", "LC_ALL", "LC_CTYPE");

  /** A signal to the launcher's whole group must not end the remote shell. */
  List<String> command(Host host) {
    return List.of(
        "sh",
        "-c",
        "trap '' " + String.join(" ", Launcher.PASSED_ON) + "; exec " + text.strip() + " \"$@\"",
        "sh",
        host.toString(),
        "sh");
  }

  /** One compound command, which sh reads to its end before it runs any of it. */
  static String script(
      Path folder, Map<String, String> environment, List<String> command, HostShare share) {
    Map<String, String> variables = new TreeMap<>(environment);
    LOCALE_VARIABLES.forEach(name -> variables.put(name, System.getenv().getOrDefault(name, "")));
    return """
        {
        cd %1$s || exit
        [ -x %2$s ] || { printf 'there is no %%s on this host\\n' %2$s >&2; exit 127; }
        export %3$s
        %6$s
          printf '%%s' " $$ "%4$s
        exec %5$s
        }
        """
        .formatted(
            quote(folder.toString()),
            quote(command.getFirst()),
            variables.entrySet().stream()
                .map(variable -> variable.getKey() + "=" + quote(variable.getValue()))
                .collect(joining(" ")),
            quote(READY),
            command.stream()
                .map(word -> word.equals(HostShare.PLACEHOLDER) ? "$collector" : quote(word))
                .collect(joining(" ")),
            share.inShell());
  }

  /** The script prints its process's id, which the rank keeps, before its last word. */
  static String processIn(String readyLine) {
    String before = readyLine.substring(0, readyLine.length() - READY.length()).strip();
    return before.substring(before.lastIndexOf(' ') + 1);
  }

  private static String quote(String word) {
    return "'" + word.replace("'", "'\\''") + "'";
  }
}
