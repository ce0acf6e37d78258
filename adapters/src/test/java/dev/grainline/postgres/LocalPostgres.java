package dev.grainline.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;

/**
 * Starts a throw-away PostgreSQL on loopback, and writes its address to {@code tests.properties}.
 * The server stops when this JVM ends, however it ends.
 *
 * <p>Its database belongs to {@code builder}, who is no superuser. {@code analyst} has no
 * privileges.
 */
public final class LocalPostgres {
  /** Runs until its input closes. The folder is made here, since the server's user must own it. */
  private static final String SCRIPT =
      """
      set -e
      data=$(mktemp -d)
      trap '"$1/pg_ctl" -D "$data" -m immediate stop; cd /; rm -rf "$data"' EXIT
      trap '' INT HUP PIPE
      cd "$data"
      "$1/initdb" -D "$data" -U admin -A trust -E UTF8 --locale=C --no-sync
      printf 'host all admin 127.0.0.1/32 trust\\nhost all all 127.0.0.1/32 scram-sha-256\\n' >pg_hba.conf
      "$1/pg_ctl" -D "$data" -w -l log start \\
        -o "-c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off -p $2"
      echo ready >&2
      exec >/dev/null 2>&1
      cat
      """;

  /** Kept, since the server's input would otherwise close when this is collected. */
  private static final List<Process> SERVERS = new ArrayList<>();

  private LocalPostgres() {}

  /** Takes the folder for the file. */
  public static void main(String[] arguments) throws IOException, SQLException {
    Path home = Files.createDirectories(Path.of(arguments[0]));
    int port;
    try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    List<String> command = new ArrayList<>();
    if (System.getProperty("user.name").equals("root")) {
      // PostgreSQL refuses to run as root.
      command.addAll(List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"));
    }
    command.addAll(
        List.of("sh", "-c", SCRIPT, "sh", programs().toString(), Integer.toString(port)));
    Process server =
        new ProcessBuilder(command).redirectOutput(home.resolve("start.log").toFile()).start();
    SERVERS.add(server);
    List<String> said = server.errorReader(UTF_8).lines().toList();
    if (!said.contains("ready")) {
      throw new IOException("PostgreSQL did not start: " + String.join("\n", said));
    }

    String address = "jdbc:postgresql://127.0.0.1:" + port;
    try (Connection connection =
            new org.postgresql.Driver()
                .connect(address + "/postgres?user=admin", new Properties());
        Statement statement = connection.createStatement()) {
      statement.execute("CREATE ROLE builder LOGIN PASSWORD 'test-builder-secret'");
      statement.execute("CREATE ROLE analyst LOGIN PASSWORD 'test-analyst-secret'");
      statement.execute("CREATE DATABASE warehouse OWNER builder");
    }
    Files.writeString(
        home.resolve("tests.properties"), "grainline.postgres.url=" + address + "/warehouse\n");
    System.out.println("PostgreSQL is at " + address);
  }

  /** The folder of {@code initdb}: on the PATH, or else Debian's newest. */
  private static Path programs() throws IOException {
    List<Path> folders =
        new ArrayList<>(Stream.of(System.getenv("PATH").split(":", -1)).map(Path::of).toList());
    Path debian = Path.of("/usr/lib/postgresql");
    if (Files.isDirectory(debian)) {
      try (Stream<Path> versions = Files.list(debian)) {
        versions
            .sorted(Comparator.reverseOrder())
            .forEach(version -> folders.add(version.resolve("bin")));
      }
    }
    return folders.stream()
        .filter(folder -> Files.isExecutable(folder.resolve("initdb")))
        .findFirst()
        .orElseThrow(
            () ->
                new IOException(
                    "-Ppostgres needs PostgreSQL 15 or later: put its initdb on the PATH"));
  }
}
