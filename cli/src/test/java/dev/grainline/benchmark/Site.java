package dev.grainline.benchmark;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** A project and its warehouse, on which either Grainline or a plain script works. */
record Site(Path install, Path folder, String url) {
  static final String WAREHOUSE = "warehouse.duckdb";

  /** A new project on DuckDB; {@code settings} are further keys of its target. */
  static Site onDuckDb(Path install, Path folder, String settings) throws IOException {
    String url =
        "jdbc:duckdb:" + folder.resolve(WAREHOUSE) + ";storage_compatibility_version=v1.4.0";
    return new Site(install, folder, url).target("type: duckdb, path: " + WAREHOUSE + settings);
  }

  /** A new project in a schema of the catalog {@code iceberg}. */
  static Site onTrino(Path install, Path folder, String server, String schema) throws IOException {
    return new Site(install, folder, server + "/iceberg/" + schema + "?user=benchmark")
        .target(
            "type: trino, url: \"%s\", catalog: iceberg, user: benchmark, schema: %s"
                .formatted(server, schema));
  }

  /** A new project in a schema of the catalog {@code iceberg}, which a script must {@code USE}. */
  static Site onSpark(Path install, Path folder, String server, String schema) throws IOException {
    return new Site(install, folder, server + "/;user=benchmark?spark.sql.session.timeZone=UTC")
        .target("type: spark, url: \"%s\", catalog: iceberg, schema: %s".formatted(server, schema));
  }

  /** A new project in a schema. The script gets the memory that Grainline's sessions take. */
  static Site onPostgres(Path install, Path folder, String url, String schema) throws IOException {
    String own =
        url
            + (url.contains("?") ? "&" : "?")
            + "options=-c%20work_mem=64MB%20-c%20jit=off&currentSchema="
            + schema;
    return new Site(install, folder, own)
        .target("type: postgres, url: \"%s\", schema: %s".formatted(url, schema));
  }

  /** The same project, for another install, which has made its class-data archive. */
  Site runBy(Path other) throws IOException, InterruptedException {
    Site site = new Site(other, folder, url);
    site.grainline("--help");
    return site;
  }

  Site write(String file, String text) throws IOException {
    Files.createDirectories(requireNonNull(folder.resolve(file).getParent()));
    Files.writeString(folder.resolve(file), text);
    return this;
  }

  /** Replaces the warehouse with a copy of another's. */
  Site copy(Site other) throws IOException {
    Files.copy(
        other.folder.resolve(WAREHOUSE),
        folder.resolve(WAREHOUSE),
        StandardCopyOption.REPLACE_EXISTING);
    // Or the measured process would wait for the copy to reach the disk at its first commit.
    try (FileChannel file = FileChannel.open(folder.resolve(WAREHOUSE), StandardOpenOption.WRITE)) {
      file.force(true);
    }
    return this;
  }

  /** Puts the project in git, so that each run looks up the commit that it builds. */
  Site committed() throws IOException, InterruptedException {
    for (String arguments :
        List.of(
            "init",
            "add grainline.yml models sources",
            "-c user.name=Grainline -c user.email= commit -m Benchmark")) {
      measure(new ProcessBuilder(("git " + arguments).split(" ", -1)));
    }
    return this;
  }

  /** Runs statements unmeasured. */
  String sql(String statements) throws SQLException {
    return Script.run(url, statements);
  }

  /** Every measured command has its heap capped, so one that needs more fails the benchmark. */
  Cost grainline(String... arguments) throws IOException, InterruptedException {
    ProcessBuilder command = new ProcessBuilder(install.resolve("bin/grainline").toString());
    command.command().addAll(List.of(arguments));
    command.environment().put("GRAINLINE_JAVA_OPTS", "-Xmx255m");
    command.environment().put("JAVA_HOME", System.getProperty("java.home"));
    return measure(command);
  }

  /** Compiles with nothing left of an earlier time, whose files would not be written again. */
  Cost compileAfresh() throws IOException, InterruptedException {
    Path compiled = Files.createDirectories(folder.resolve(".grainline/compiled"));
    try (Stream<Path> files = Files.list(compiled)) {
      for (Path file : files.toList()) {
        Files.delete(file);
      }
    }
    return grainline("compile");
  }

  /** The script gets the same driver, unpacked library and quick-starting options as Grainline. */
  Cost script(String statements) throws IOException, InterruptedException {
    write("script.txt", statements);
    return measure(
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-Duser.timezone=UTC",
            "-cp",
            System.getProperty("java.class.path"),
            Script.class.getName(),
            url,
            "script.txt"));
  }

  Cost measure(ProcessBuilder command) throws IOException, InterruptedException {
    return Cost.of(
        command.directory(folder.toFile()),
        folder.resolve("output.txt"),
        folder.resolve(WAREHOUSE + ".tmp"));
  }

  private Site target(String keys) throws IOException {
    return write(
        "grainline.yml",
        "name: benchmark\nstart: %s\ntargets: {only: {%s}}\n".formatted(Workloads.START, keys));
  }
}
