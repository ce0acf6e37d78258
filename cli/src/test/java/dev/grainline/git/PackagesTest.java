package dev.grainline.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.grainline.config.Text;
import dev.grainline.conformance.Conformance;
import dev.grainline.conformance.TestEngine;
import dev.grainline.conformance.TestProject;
import dev.grainline.project.PackageLock;
import dev.grainline.project.PackageSpec;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PackagesTest extends Conformance {
  @TempDir Path folder;

  private TestRepository library() {
    return TestRepository.init(folder)
        .write("macros/money/cents.sql", "{{of}} * {{> scale}}")
        .write("macros/scale.sql", "100")
        .write("tests/below.sql", "select * from {{this}} t where n >= {{most}}");
  }

  private TestProject user(String url, String revision) {
    return project(TestEngine.DUCKDB)
        .settings("packages: {utils: {git: '" + url + "', revision: '" + revision + "'}}")
        .write("macros/scale.sql", "7")
        .model(
            "m",
            """
            materialization: table
            sql: select {{> utils/cents of=2}} as n
            tests: [{macro: utils/below, args: {most: 1000}}]
            """);
  }

  @Test
  void aPackageStaysAtItsLockedCommitUntilItIsUpdated() {
    TestRepository library = library();
    String first = library.commit();
    TestProject p = user(folder.toString(), "main");
    p.fails(2, "run").says("grainline deps").neverSays("unknown macro");
    p.call("deps");
    assertThat(p.read("grainline.lock")).contains(first);
    p.call("run");
    assertThat(p.table("m", "n")).containsExactly(row(200));

    String second = library.write("macros/scale.sql", "1000").commit();
    p.delete(".grainline/packages");
    p.fails(2, "compile").says("grainline deps");
    p.call("deps");
    p.call("run");
    assertThat(p.lastRun("m").partitions()).isZero();

    p.call("deps", "--update");
    assertThat(p.read("grainline.lock")).contains(second).doesNotContain(first);
    p.fails(1, "run").says("below");
  }

  @Test
  void takesTagsCommitsAndSubdirectoriesAndComparesAcrossThem() {
    TestRepository library = library();
    String first = library.commit();
    library.write("macros/scale.sql", "10").write("more/macros/one.sql", "1").commit();
    library.tag("v2");
    TestProject p = user("file://" + folder, first.substring(0, 9));
    p.call("deps");
    TestRepository.init(p.directory()).commit();
    p.settings(
        "packages: {utils: {git: '%1$s', revision: v2}, more: {git: '%1$s', revision: v2, subdirectory: more}}"
            .formatted(folder));
    p.delete(".grainline/packages").write("models/n.sql", "select {{> more/one}} as n");
    p.call("deps", "--against", "main");
    p.call("plan", "--against", "main")
        .says("-sql: select 2 * 100 as n", "+sql: select 2 * 10 as n", "+sql: select 1 as n");
    p.settings("packages: {utils: {git: '" + folder + "', revision: v9}}");
    String lock = p.read("grainline.lock");
    p.fails(1, "deps").says("no revision v9");
    assertThat(p.read("grainline.lock")).isEqualTo(lock);
  }

  @Test
  void anEmptyVariableInAUrlTakesItsDefault() {
    String commit = library().commit();
    TestProject p = user("${MIRROR:-" + folder + "}", "main").env("MIRROR", "");
    p.call("deps");
    assertThat(p.read("grainline.lock")).contains(commit);
  }

  @Test
  void aPackageReachesNothingOutsideItsFolder() throws IOException {
    TestRepository library =
        library().write("macros/scale.sql", "{{> mine}} {{> ../../macros/mine}}");
    library.commit();
    TestProject p = user(folder.toString(), "main").write("macros/mine.sql", "1");
    p.call("deps");
    p.fails(2, "compile")
        .says("unknown macro \"utils/mine\"", "unknown macro \"utils/../../macros/mine\"");
    Files.createSymbolicLink(
        folder.resolve("macros/link.sql"), p.directory().resolve("macros/mine.sql"));
    library.commit();
    p.fails(1, "deps", "--update").says("macros/link.sql is a link");
    p.settings("packages: {utils: {git: '" + folder + "', revision: main, subdirectory: ../x}}")
        .fails(2, "deps")
        .says("inside the repository");
    p.settings("packages: {../up: {git: '" + folder + "', revision: main}}")
        .fails(2, "deps")
        .says("package's name");
  }

  @Test
  void credentialsGoToTheServerAndNowhereElse() throws IOException {
    List<String> logins = new CopyOnWriteArrayList<>();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          logins.add(String.valueOf(exchange.getRequestHeaders().getFirst("Authorization")));
          exchange.getResponseHeaders().add("WWW-Authenticate", "Basic realm=\"git\"");
          exchange.sendResponseHeaders(401, -1);
          exchange.close();
        });
    server.start();
    try {
      String place = "@127.0.0.1:" + server.getAddress().getPort() + "/utils.git";
      TestProject p = user("http://reader:${TOKEN}" + place, "main");
      p.fails(1, "deps").says("TOKEN");
      p.env("TOKEN", "s3c/r@t").fails(1, "deps").says("not authorized").neverSays("s3c", "reader");
      assertThat(logins)
          .contains(
              "Basic " + Base64.getEncoder().encodeToString("reader:s3c/r@t".getBytes(UTF_8)));
      logins.clear();
      user("http://ann%40example.com:a%2Fb+%C3%A9%zz%" + place, "main").fails(1, "deps");
      assertThat(logins.stream().filter(login -> login.startsWith("Basic ")).distinct())
          .map(login -> new String(Base64.getDecoder().decode(login.substring(6)), UTF_8))
          .containsExactly("ann@example.com:a/b+é%zz%", "ann%40example.com:a%2Fb+%C3%A9%zz%");
      p.settings("packages: {utils: 'http://s3cret" + place + "'}")
          .fails(2, "deps")
          .neverSays("s3cret");
      for (String typo : List.of("http:/me:s3cret", "http//me:s3cret", "me:s3cret")) {
        user(typo + place, "main").fails(1, "deps").says("no URL").neverSays("s3cret");
      }
    } finally {
      server.stop(0);
    }
    PackageSpec spec =
        new PackageSpec(
            "utils",
            Text.of("url", "https://me:s3cret@example.com/u.git"),
            Text.of("revision", "v1"),
            "");
    assertThat(PackageLock.text(Map.of(spec, "0".repeat(40))))
        .contains("https://example.com/u.git")
        .doesNotContain("s3cret");
  }
}
