package dev.grainline.dbt.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.gson.JsonPrimitive;
import dev.grainline.config.Shapes;
import dev.grainline.config.TextFile;
import dev.grainline.config.YamlReader;
import dev.grainline.config.internal.ValueJson;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Outcome;
import dev.grainline.project.ProjectFiles;
import dev.grainline.project.internal.dbt.DbtArtifacts;
import dev.grainline.project.internal.dbt.DbtNode;
import dev.grainline.project.internal.dbt.Json;
import dev.grainline.sql.Value;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files of a dbt project, and of the packages that it has installed. */
final class DbtProject {
  static final String FILE = "dbt_project.yml";

  private static final Pattern CREATED =
      Pattern.compile("(?is)\\s*create\\s[^()]*?\\bas\\s*\\((.*)\\)\\s*;?\\s*");

  private static final Pattern EMPTIED =
      Pattern.compile("\\(select \\* from \\S+ where false limit 0\\)");

  private final Path directory;
  private final Json settings;
  private final Map<String, Path> folders = new HashMap<>();
  private final Map<String, Json> packages = new HashMap<>();

  DbtProject(Path directory) {
    if (!Files.isRegularFile(directory.resolve(FILE))) {
      throw GrainlineException.invalid(
          "there is no " + FILE + " in " + directory + "\n  name the folder of a dbt project");
    }
    this.directory = directory;
    this.settings = yaml(directory.resolve(FILE));
    File[] installed =
        directory
            .resolve(setting("packages-install-path", "dbt_packages"))
            .toFile()
            .listFiles(folder -> new File(folder, FILE).isFile());
    Stream.concat(
            installed == null ? Stream.empty() : Stream.of(installed).map(File::toPath),
            Stream.of(directory))
        .forEach(
            folder -> {
              Json own = yaml(folder.resolve(FILE));
              folders.put(own.text("name"), folder);
              packages.put(own.text("name"), own);
            });
  }

  /** A YAML file's document. Its mistakes are told without their lines, which may hold secrets. */
  static Json yaml(Path file) {
    Diagnostics found = new Diagnostics();
    return YamlReader.read(new TextFile(file.toString(), read(file)), found)
        .flatMap(document -> Shapes.VALUE.read(document, found))
        .map(value -> new Json(ValueJson.of(value)))
        .orElseThrow(
            () ->
                GrainlineException.invalid(
                    found.all().get(0).at() + ": this is not YAML that can be read\n  correct it"));
  }

  static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new GrainlineException(
          Outcome.INVALID,
          "cannot read " + file + "\n  check that it is there, and your permissions",
          e);
    }
  }

  Path directory() {
    return directory;
  }

  Json settings() {
    return settings;
  }

  /** The folder of the manifest, relative to the project. */
  String artifacts() {
    return setting("target-path", "target");
  }

  /** A node's file, if its package is installed and has it. */
  Optional<Path> file(DbtNode node) {
    return Optional.ofNullable(folders.get(node.packageName()))
        .map(folder -> folder.resolve(node.file()))
        .filter(Files::isRegularFile);
  }

  /** Where messages say that a node is. */
  String place(DbtNode node) {
    return (node.packageName().equals(settings.text("name"))
            ? ""
            : setting("packages-install-path", "dbt_packages") + "/" + node.packageName() + "/")
        + node.file().replaceFirst("^\\./", "");
  }

  /**
   * A var as a package's models see it: what the project says for that package, for all, or else
   * what the package says.
   */
  Optional<Value> variable(String packageName, String name) {
    Json own = packages.getOrDefault(packageName, Json.NONE);
    return Stream.of(
            settings.at("vars", packageName),
            settings.at("vars"),
            own.at("vars", packageName),
            own.at("vars"))
        .map(vars -> vars.fields().get(name))
        .filter(Objects::nonNull)
        .findFirst()
        .map(Json::value);
  }

  /**
   * Takes the SQL that dbt last ran for each model that asks which command is running, since such a
   * model compiles to a stand-in under any other.
   */
  void preferWhatWasRun(DbtArtifacts dbt) {
    for (DbtNode node : dbt.nodes()) {
      Path run =
          directory
              .resolve(artifacts())
              .resolve("run")
              .resolve(node.packageName())
              .resolve(node.file());
      if (node.is("model")
          && node.json().text("raw_code").contains("flags.WHICH")
          && Files.isRegularFile(run)) {
        Matcher created = CREATED.matcher(read(run));
        if (created.matches()) {
          node.json().element().getAsJsonObject().addProperty("compiled_code", created.group(1));
        }
      }
    }
  }

  /** Refuses a manifest that is not of the SQL files as they are now. */
  void requireCurrent(DbtArtifacts dbt) {
    Set<String> stale = new TreeSet<>();
    Set<String> known = new HashSet<>();
    for (DbtNode node : Stream.concat(dbt.nodes().stream(), dbt.disabled().stream()).toList()) {
      known.add(place(node));
      if (EMPTIED.matcher(node.json().text("compiled_code")).find()
          && !node.json().text("raw_code").contains("limit 0")) {
        stale.add(place(node) + " was compiled with --empty");
      }
      if ((node.is("model")
              || ((node.is("snapshot") || node.is("test")) && node.file().endsWith(".sql")))
          && folders.containsKey(node.packageName())
          && file(node)
              .filter(
                  file ->
                      checksums(read(file))
                          .anyMatch(node.json().text("checksum", "checksum")::equals))
              .isEmpty()) {
        stale.add(place(node) + (file(node).isPresent() ? " has changed" : " has gone"));
      }
    }
    Map<Path, String> texts = new HashMap<>();
    for (Json json : dbt.manifest().fields("macros").values()) {
      DbtNode macro = new DbtNode(json);
      file(macro)
          .map(file -> texts.computeIfAbsent(file, unused -> read(file).replace("\r", "")))
          .filter(text -> !text.contains(json.text("macro_sql").replace("\r", "").strip()))
          .ifPresent(unused -> stale.add(place(macro) + " has changed"));
    }
    if (!Files.exists(directory.resolve(".dbtignore"))) {
      Stream.of(
              files("model", ".*\\.(sql|py)"),
              files("seed", ".*\\.csv"),
              files("test", "(?!.*/(generic|fixtures)/).*\\.sql"),
              files("snapshot", ".*\\.sql").filter(this::hasSnapshot))
          .flatMap(paths -> paths)
          .filter(path -> !known.contains(path) && !read(directory.resolve(path)).isBlank())
          .forEach(path -> stale.add(path + " is new"));
    }
    if (!stale.isEmpty()) {
      throw GrainlineException.invalid(
          "dbt's manifest is out of date: "
              + stale.stream().limit(5).collect(joining(", "))
              + (stale.size() > 5 ? ", and " + (stale.size() - 5) + " more" : "")
              + "\n  in the dbt project, run: dbt compile");
    }
  }

  /** The files in the folders that the project has for a type of node. */
  private Stream<String> files(String type, String pattern) {
    return settings.at(type + "-paths").or(new Json(new JsonPrimitive(type + "s"))).texts().stream()
        .flatMap(
            folder -> ProjectFiles.in(directory).list(folder.replaceAll("^\\./|/$", "")).stream())
        .filter(path -> path.matches(pattern));
  }

  private boolean hasSnapshot(String path) {
    return read(directory.resolve(path))
        .replaceAll("(?s)\\{#.*?#}", "")
        .matches("(?s).*\\{%-?\\s*snapshot\\s.*");
  }

  /** Versions of dbt differ in the white space that they hash, and checkouts in their line ends. */
  private static Stream<String> checksums(String text) {
    String lines = text.replace("\r\n", "\n");
    return Stream.of(text, lines, lines.replace("\n", "\r\n"), text.replaceAll("\\s+", " "))
        .flatMap(each -> Stream.of(each, each.strip()))
        .map(
            each -> {
              try {
                return HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(each.getBytes(UTF_8)));
              } catch (NoSuchAlgorithmException e) {
                throw new IllegalStateException(e);
              }
            });
  }

  private String setting(String key, String usual) {
    return settings.text(key).isEmpty() || settings.text(key).contains("{{")
        ? usual
        : settings.text(key);
  }
}
