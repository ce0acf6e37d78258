package dev.grainline.trino;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.stream.Stream;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/**
 * Starts a real Trino server on loopback for the tests, and writes how to reach it to {@code
 * tests.properties}. The server stops when this JVM ends, however it ends.
 *
 * <p>Its plain port asks for no credentials. Its TLS port takes a password or a signed token.
 */
public final class LocalServer {
  static final String USER = "tester";
  static final String PASSWORD = "only for tests";
  static final String SIGNING_KEY = "a key that signs tokens for the tests, and nothing else";

  private static final Duration LONGEST_START = Duration.ofMinutes(5);

  private final Path home;

  private LocalServer(Path home) {
    this.home = home;
  }

  /** Takes the server's archive, and a folder that it may empty and use. */
  public static void main(String[] arguments) throws Exception {
    new LocalServer(Path.of(arguments[1]).toAbsolutePath()).start(Path.of(arguments[0]));
  }

  private void start(Path archive) throws Exception {
    Path jdk = findJava25();
    run("rm", "-rf", home.toString());
    Files.createDirectories(home.resolve("warehouse"));
    run("tar", "-xzf", archive.toString(), "-C", home.toString(), "--strip-components=1");
    int port = freePort();
    int securePort = freePort();
    configure(port, securePort);
    run(
        jdk.resolve("bin/keytool").toString(),
        "-genkeypair",
        "-keyalg",
        "RSA",
        "-dname",
        "CN=127.0.0.1",
        "-ext",
        "san=ip:127.0.0.1",
        "-storepass",
        PASSWORD,
        "-keystore",
        home.resolve("etc/keys.p12").toString());
    // The shell's input is a pipe from this JVM, which closes even if the JVM is killed.
    Process server =
        new ProcessBuilder(
                "sh",
                "-c",
                "exec 3<&0; \"$0\" @etc/jvm.config -cp 'lib/*' io.trino.server.TrinoServer & server=$!;"
                    + " (read -r line <&3; kill -9 $server) & wait $server",
                jdk.resolve("bin/java").toString())
            .directory(home.toFile())
            .redirectErrorStream(true)
            .redirectOutput(home.resolve("server.log").toFile())
            .start();
    String url = "jdbc:trino://127.0.0.1:" + port;
    awaitQueries(server, url);
    Properties found = new Properties();
    found.setProperty("grainline.trino.url", url);
    found.setProperty("grainline.trino.tls.url", "jdbc:trino://127.0.0.1:" + securePort);
    found.setProperty("grainline.trino.tls.keys", home.resolve("etc/keys.p12").toString());
    try (var file = Files.newOutputStream(home.resolve("tests.properties"))) {
      found.store(file, null);
    }
    System.out.println("Trino is at " + url + ", with its log in " + home);
  }

  private void configure(int port, int securePort) throws IOException, GeneralSecurityException {
    write(
        "jvm.config",
        """
        -Xmx4G
        -XX:+UseSerialGC
        -Xmn1G
        -Xms2G
        -XX:TieredStopAtLevel=1
        -XX:ReservedCodeCacheSize=512M
        -XX:+ExitOnOutOfMemoryError
        --add-modules=jdk.incubator.vector
        --enable-native-access=ALL-UNNAMED
        -Djdk.attach.allowAttachSelf=true
        -Dconfig=etc/config.properties
        """);
    write(
        "config.properties",
        """
        node.environment=test
        node.id=test
        node.bind-ip=127.0.0.1
        node.internal-address=127.0.0.1
        coordinator=true
        node-scheduler.include-coordinator=true
        discovery.uri=http://127.0.0.1:%1$s
        plugin.dir=plugin/used
        web-ui.enabled=false
        query.min-expire-age=15s
        query.max-history=20
        task.info.max-age=10s
        task.concurrency=1
        http-server.log.enabled=false
        http-server.http.port=%1$s
        http-server.https.enabled=true
        http-server.https.port=%2$s
        http-server.https.keystore.path=etc/keys.p12
        http-server.https.keystore.key=%3$s
        http-server.authentication.type=PASSWORD,JWT
        http-server.authentication.jwt.key-file=etc/signing.key
        http-server.authentication.allow-insecure-over-http=true
        internal-communication.shared-secret=%4$s
        """
            .formatted(port, securePort, PASSWORD, UUID.randomUUID()));
    write(
        "catalog/iceberg.properties",
        """
        connector.name=iceberg
        iceberg.catalog.type=TESTING_FILE_METASTORE
        hive.metastore.catalog.dir=local:///
        fs.native-local.enabled=true
        local.location=%s
        """
            .formatted(home.resolve("warehouse")));
    write("signing.key", Base64.getEncoder().encodeToString(SIGNING_KEY.getBytes(UTF_8)));
    write(
        "password-authenticator.properties",
        "password-authenticator.name=file\nfile.password-file=etc/passwords\n");
    byte[] salt = USER.getBytes(UTF_8);
    byte[] hash =
        SecretKeyFactory.getInstance("PBKDF2WithHmacSHA1")
            .generateSecret(new PBEKeySpec(PASSWORD.toCharArray(), salt, 1000, 512))
            .getEncoded();
    write(
        "passwords",
        String.join(
            ":", USER, "1000", HexFormat.of().formatHex(salt), HexFormat.of().formatHex(hash)));
    Path used = Files.createDirectory(home.resolve("plugin/used"));
    for (String plugin : List.of("iceberg", "password-authenticators")) {
      Files.move(home.resolve("plugin").resolve(plugin), used.resolve(plugin));
    }
  }

  /** The server says that it is up before it has a node to run a query on. */
  private void awaitQueries(Process server, String url) throws InterruptedException {
    Instant end = Instant.now().plus(LONGEST_START);
    while (true) {
      try (Connection connection = DriverManager.getConnection(url, USER, null);
          ResultSet results =
              connection
                  .createStatement()
                  .executeQuery("SELECT count(*) FROM iceberg.information_schema.schemata")) {
        results.next();
        return;
      } catch (SQLException e) {
        if (!server.isAlive() || Instant.now().isAfter(end)) {
          throw new IllegalStateException(
              "Trino did not start: see " + home.resolve("server.log"), e);
        }
        Thread.sleep(500);
      }
    }
  }

  private static Path findJava25() throws IOException {
    List<Path> homes = new ArrayList<>();
    Optional.ofNullable(System.getenv("JAVA25_HOME")).map(Path::of).ifPresent(homes::add);
    if (homes.isEmpty()) {
      homes.add(Path.of(System.getProperty("java.home")));
      if (Files.isDirectory(Path.of("/usr/lib/jvm"))) {
        try (Stream<Path> installed = Files.list(Path.of("/usr/lib/jvm"))) {
          installed.sorted().forEach(homes::add);
        }
      }
    }
    for (Path jdk : homes) {
      Path release = jdk.resolve("release");
      if (Files.exists(release) && Files.readString(release).contains("JAVA_VERSION=\"25")) {
        return jdk;
      }
    }
    throw new IllegalStateException(
        "The Trino server needs Java 25, and none of "
            + homes
            + " is that. Install it, and name its folder in JAVA25_HOME.");
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  private void write(String name, String text) throws IOException {
    Path file = home.resolve("etc").resolve(name);
    Files.createDirectories(file.getParent());
    Files.writeString(file, text);
  }

  private static void run(String... command) throws IOException, InterruptedException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String said = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IllegalStateException(command[0] + " failed: " + said);
    }
  }
}
