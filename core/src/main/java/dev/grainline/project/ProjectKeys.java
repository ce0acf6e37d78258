package dev.grainline.project;

import dev.grainline.additivity.AdditivityKeys;
import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Schemas;
import dev.grainline.config.Section;
import dev.grainline.config.Shapes;
import dev.grainline.config.SqlSource;
import dev.grainline.config.Text;
import dev.grainline.config.Yaml;
import dev.grainline.internal.Internal;
import dev.grainline.project.internal.dbt.DbtLink;
import dev.grainline.sql.Value;
import dev.grainline.time.Interval;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** The keys of {@code grainline.yml}. */
public final class ProjectKeys {
  public static final String FILE = "grainline.yml";

  static final Key<String> NAME = Key.of("name", Shapes.TEXT, "The project's name.").required();
  static final Key<Interval> START =
      Key.of(
          "start",
          Shapes.DATE,
          "The first partition contains this day or hour. Needed once a source or a model is timed.");
  static final Key<ZoneId> TIME_ZONE =
      Key.of(
              "time_zone",
              Shapes.scalar(
                  "a time zone, such as UTC or America/New_York",
                  () -> Schemas.ofType("string"),
                  scalar -> zone(scalar.value())),
              "The zone whose clocks cut time into partitions.")
          .orElse(ZoneId.of("UTC"));
  static final Key<List<Named<Value>>> VARS =
      Key.of(
              "vars",
              Shapes.mapOf(Shapes.VALUE),
              "Values for {{var.NAME}}; --var takes their place. {env: NAME, default: VALUE} reads the environment.")
          .orElse(List.of());
  static final Key<List<Named<Yaml>>> DEFAULTS =
      Key.of(
              "defaults",
              Shapes.mapOf(Shapes.UNREAD),
              "Model keys by folder, such as models/marts. The nearest folder wins, and the model's own file wins over all.")
          .orElse(List.of());
  static final Key<Text> DEFAULT_TARGET =
      Key.of("default_target", Shapes.LOCATED, "The target to use without --target.");
  static final Key<List<Named<Yaml>>> TARGETS =
      Key.of(
              "targets",
              Shapes.mapOf(Shapes.UNREAD),
              "The warehouses to build in, by name. ${NAME} and ${NAME:-default} are read from the environment when a target is used.")
          .orElse(List.of());

  @Internal
  public static final Key<List<SqlSource>> ON_RUN_START =
      Key.of(
              "on_run_start",
              Shapes.listOf(Shapes.SQL),
              "Statements to run before each run or backfill builds anything.")
          .orElse(List.of());

  @Internal
  public static final Key<List<SqlSource>> ON_RUN_END =
      Key.of(
              "on_run_end",
              Shapes.listOf(Shapes.SQL),
              "Statements to run at the end of each, also after a model has failed.")
          .orElse(List.of());

  static final Section SECTION =
      Section.of(
          FILE,
          NAME,
          START,
          TIME_ZONE,
          AdditivityKeys.STRICT,
          VARS,
          DEFAULTS,
          ON_RUN_START,
          ON_RUN_END,
          DbtLink.KEY,
          PackageSpec.KEY,
          DEFAULT_TARGET,
          TARGETS,
          ConnectionKeys.CONNECTIONS,
          AlertKeys.ALERTS,
          OpenLineageKeys.OPENLINEAGE);

  private ProjectKeys() {}

  private static Optional<ZoneId> zone(String name) {
    try {
      return Optional.of(ZoneId.of(name));
    } catch (DateTimeException unknown) {
      return Optional.empty();
    }
  }
}
