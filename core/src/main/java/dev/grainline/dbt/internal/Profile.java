package dev.grainline.dbt.internal;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.diagnostic.Suggestions;
import dev.grainline.project.Variables;
import dev.grainline.project.internal.dbt.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The outputs of dbt's {@code profiles.yml}, as targets. */
final class Profile {
  /** What each schema's name starts with while the project builds beside dbt. */
  private static final String BESIDE = "grainline_";

  private static final String FILE = "profiles.yml";
  private static final Pattern VARIABLE =
      Pattern.compile(
          "\\{\\{-?\\s*env_var\\(\\s*['\"](\\w+)['\"]\\s*(?:,\\s*(?:default\\s*=\\s*)?['\"]?([^'\"]*?)['\"]?\\s*)?\\)[\\s|\\w]*-?}}");
  private static final List<String> CARRIED =
      List.of(
          "type",
          "schema",
          "threads",
          "path",
          "settings",
          "host",
          "port",
          "dbname",
          "database",
          "catalog",
          "user",
          "password",
          "pass",
          "jwt_token",
          "sslmode",
          "http_scheme",
          "method",
          "session_properties");

  private final DbtProject project;
  private final Map<String, Json> outputs;
  private final String chosen;
  private final Map<String, String> environment;

  /**
   * Reads the project's profile, from where dbt looks for it.
   *
   * @param target the one that the manifest was made for, if not the profile's default
   */
  Profile(
      DbtProject project,
      Optional<Path> folder,
      Optional<String> target,
      Map<String, String> environment) {
    this.project = project;
    this.environment = environment;
    Stream<Optional<Path>> usual =
        Stream.of(
            Optional.ofNullable(environment.get("DBT_PROFILES_DIR")).map(Path::of),
            Optional.of(project.directory()),
            Optional.ofNullable(environment.getOrDefault("HOME", environment.get("USERPROFILE")))
                .map(home -> Path.of(home, ".dbt")));
    Json profile =
        folder
            .map(each -> each.resolve(FILE))
            .or(
                () ->
                    usual
                        .flatMap(Optional::stream)
                        .map(each -> each.resolve(FILE))
                        .filter(Files::isRegularFile)
                        .findFirst())
            .map(DbtProject::yaml)
            .orElse(Json.NONE)
            .at(project.settings().text("profile"));
    this.outputs = profile.fields("outputs");
    this.chosen =
        target.orElseGet(
            () ->
                profile.text("target").isEmpty()
                    ? outputs.keySet().stream().findFirst().orElse("dev")
                    : now(profile.text("target")));
    if (target.isPresent() && !outputs.containsKey(chosen)) {
      throw GrainlineException.invalid(
          "dbt's profile has no target \""
              + chosen
              + "\": "
              + Suggestions.fix(chosen, outputs.keySet()));
    }
  }

  String targetName() {
    return chosen;
  }

  /** The schema of dbt's models that name none. */
  String schema() {
    String schema = now(outputs.getOrDefault(chosen, Json.NONE).text("schema"));
    return schema.isEmpty() ? "main" : schema;
  }

  /** dbt's warehouse, if that is a DuckDB file. */
  Optional<Path> file() {
    return Optional.ofNullable(outputs.get(chosen))
        .filter(output -> output.text("type").equals("duckdb") && isFile(output.text("path")))
        .map(output -> project.directory().resolve(now(output.text("path"))))
        .filter(Files::isRegularFile);
  }

  /** Adds the targets to {@code grainline.yml}. */
  void write(Draft settings, Path destination, ImportReport report) {
    Map<String, Draft> targets = new LinkedHashMap<>();
    outputs.forEach(
        (name, output) -> {
          String place = FILE + ", target " + name;
          Optional<Draft> target =
              connection(name, output, destination, text -> report.note(place, text));
          if (target.isEmpty()) {
            report.leaveOut(
                place,
                "there is no adapter for "
                    + output.text("type")
                    + (output.text("type").equals("duckdb") ? " in memory or in the cloud" : ""));
            return;
          }
          String prefix = BESIDE + (name.equals(chosen) ? "" : word(name) + "_");
          targets.put(
              name,
              target
                  .get()
                  .set("schema", prefix + word(project.settings().text("name")))
                  .set("schema_prefix", prefix));
          List<String> others =
              output.fields().keySet().stream().filter(key -> !CARRIED.contains(key)).toList();
          if (!others.isEmpty()) {
            report.leaveOut(place, "its keys " + String.join(", ", others));
          }
        });
    if (!targets.containsKey(chosen)) {
      report.note(
          FILE,
          (outputs.isEmpty()
                  ? "no profile \""
                      + project.settings().text("profile")
                      + "\" was found (name its folder with --profiles-dir)"
                  : "the target " + chosen + " did not come over")
              + ", so "
              + chosen
              + " is an empty DuckDB file; write its keys in grainline.yml");
      targets.put(chosen, new Draft().set("type", "duckdb").set("schema_prefix", BESIDE));
    }
    settings.set("default_target", chosen);
    targets.forEach(settings.in("targets")::set);
  }

  private Optional<Draft> connection(
      String name, Json output, Path destination, Consumer<String> notes) {
    Function<String, String> key = each -> variables(output.text(each));
    Draft target = new Draft().set("type", output.text("type"));
    String server =
        key.apply("host") + (output.text("port").isEmpty() ? "" : ":" + key.apply("port"));
    switch (output.text("type")) {
      case "duckdb" -> {
        if (!isFile(output.text("path"))) {
          return Optional.empty();
        }
        String path = key.apply("path");
        UnaryOperator<String> moved =
            each -> DbtImport.relative(destination, project.directory().resolve(each));
        Matcher whole = Pattern.compile("\\$\\{(\\w+):-([^}]+)}").matcher(path);
        target.set(
            "path",
            whole.matches()
                ? "${" + whole.group(1) + ":-" + moved.apply(whole.group(2)) + "}"
                : path.startsWith("${")
                    ? path
                    : path.contains("${") && !path.startsWith("/")
                        ? moved.apply("") + "/" + path
                        : moved.apply(path));
        output
            .fields("settings")
            .forEach(
                (setting, value) ->
                    target
                        .in("properties")
                        .set(
                            setting,
                            setting.matches("(?i).*(secret|token|password|key).*")
                                ? secret(name, setting, value.text(), notes)
                                : variables(value.text())));
      }
      case "postgres" ->
          target.set(
              "url",
              "jdbc:postgresql://"
                  + server
                  + "/"
                  + variables(output.at("dbname").or(output.at("database")).text())
                  + (output.text("sslmode").isEmpty() ? "" : "?sslmode=" + key.apply("sslmode")));
      case "trino" -> {
        boolean isSecure =
            output.text("http_scheme").equals("https")
                || !List.of("", "none").contains(output.text("method"));
        target
            .set("url", "jdbc:trino://" + server + (isSecure ? "?SSL=true" : ""))
            .set("catalog", variables(output.at("database").or(output.at("catalog")).text()))
            .set("token", secret(name, "token", output.text("jwt_token"), notes));
        output
            .fields("session_properties")
            .forEach(
                (setting, value) -> target.in("session").set(setting, variables(value.text())));
      }
      case "spark" -> {
        if (!output.text("method").equals("thrift")) {
          return Optional.empty();
        }
        target
            .set("url", "jdbc:hive2://" + server)
            .set("catalog", "${SPARK_CATALOG:-spark_catalog}");
      }
      default -> {
        return Optional.empty();
      }
    }
    return Optional.of(
        output.text("type").equals("duckdb")
            ? target
            : target
                .set("user", key.apply("user"))
                .set(
                    "password",
                    secret(
                        name,
                        "password",
                        output.at("password").or(output.at("pass")).text(),
                        notes)));
  }

  /** A secret as a variable, with no default. */
  private static String secret(String target, String key, String written, Consumer<String> notes) {
    Matcher variable = VARIABLE.matcher(written);
    if (written.isEmpty() || variable.matches()) {
      return written.isEmpty() ? "" : "${" + variable.group(1) + "}";
    }
    String name = word(target + "_" + key).toUpperCase(Locale.ROOT);
    notes.accept("its " + key + " is not copied; set the environment variable " + name);
    return "${" + name + "}";
  }

  private static boolean isFile(String path) {
    return !path.isEmpty() && !path.matches("(:memory:|md:|motherduck:|ducklake:|\\w+://).*");
  }

  private static String variables(String text) {
    return VARIABLE
        .matcher(text)
        .replaceAll(
            found ->
                Matcher.quoteReplacement(
                    "${"
                        + found.group(1)
                        + (found.group(2) == null ? "" : ":-" + found.group(2))
                        + "}"));
  }

  private String now(String text) {
    return Variables.expand(variables(text), environment, missing -> {});
  }

  private static String word(String text) {
    return text.toLowerCase(Locale.ROOT).replaceAll("\\W", "_");
  }
}
