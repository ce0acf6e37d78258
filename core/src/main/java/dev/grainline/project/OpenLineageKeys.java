package dev.grainline.project;

import dev.grainline.config.Key;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shapes;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.internal.Internal;

/** The keys of {@code openlineage} in {@code grainline.yml}. */
public final class OpenLineageKeys {
  public static final Key<String> FILE =
      Key.of(
          "file", Shapes.TEXT, "A file to append events to, one a line; relative to the project.");

  public static final Key<String> URL =
      Key.of("url", AlertKeys.URL, "The whole address to post each event to.");

  public static final Key<String> TOKEN =
      Key.of(
          "token",
          Shapes.TEXT,
          "A bearer token for url; write ${NAME} to read it from the environment.");

  public static final Key<String> NAMESPACE =
      Key.of("namespace", Shapes.TEXT, "The namespace of jobs.").orElse("grainline");

  public static final Key<String> DATASET_NAMESPACE =
      Key.of(
          "dataset_namespace", Shapes.TEXT, "The namespace of tables. Default: ENGINE://TARGET.");

  public static final Key<String> DATABASE =
      Key.of(
          "database",
          Shapes.TEXT,
          "The catalog to put before schema.table in the names of tables.");

  @Internal
  public static final Key<Boolean> STANDARD =
      Key.of(
              "standard",
              Shapes.BOOLEAN,
              "Follow OpenLineage's conventions: files go by their absolute paths, and an assertion"
                  + " is its test's kind.")
          .orElse(false);

  public static final Key<Settings> OPENLINEAGE =
      Key.of(
          "openlineage",
          Section.of(
              "openlineage", FILE, URL, TOKEN, NAMESPACE, DATASET_NAMESPACE, DATABASE, STANDARD),
          "Where runs send OpenLineage events.");

  private OpenLineageKeys() {}

  static void check(Settings project, Diagnostics diagnostics) {
    if (project.find(OPENLINEAGE).filter(keys -> !keys.has(FILE) && !keys.has(URL)).isPresent()) {
      diagnostics.error(
          project.at(OPENLINEAGE).concealed(),
          "openlineage does not say where events go",
          "add file: or url:");
    }
  }
}
