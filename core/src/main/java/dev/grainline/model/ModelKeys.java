package dev.grainline.model;

import dev.grainline.config.Key;
import dev.grainline.config.Named;
import dev.grainline.config.Schemas;
import dev.grainline.config.Section;
import dev.grainline.config.Settings;
import dev.grainline.config.Shape;
import dev.grainline.config.Shapes;
import dev.grainline.config.SqlSource;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.internal.Internal;
import dev.grainline.model.internal.ExportKeys;
import dev.grainline.sql.Value;
import dev.grainline.time.Interval;
import dev.grainline.time.Span;
import java.util.List;
import java.util.stream.Stream;

/** The keys that models of several kinds share. */
public final class ModelKeys {
  /** What a changed definition does to the partitions that are built. */
  public enum OnChange {
    REBUILD,
    FORWARD
  }

  /** A list of names, or a map from one name to another; a listed name maps to itself. */
  private static final Shape<List<Named<String>>> NAME_PAIRS =
      Shapes.either(
          Shapes.listOf(Shapes.LOCATED.map(name -> new Named<>(name, name.value()))),
          Shapes.mapOf(Shapes.TEXT));

  public static final Key<String> MATERIALIZATION =
      Key.of("materialization", Shapes.TEXT, "The kind of table to build.").orElse("view");
  public static final Key<List<String>> GRAIN =
      Key.of(
          "grain",
          Shapes.NAMES,
          "The columns that identify a row within a partition. Tested unique and not null on every write.");
  public static final Key<Reference> FROM =
      Key.of("from", Reference.SHAPE, "The input, shaped by join, then where, then select.");
  public static final Key<List<Named<String>>> USING =
      Key.of(
              "using",
              NAME_PAIRS,
              "The columns to match, or a map of left to right names. They must cover the other side's grain.")
          .required();
  public static final Key<List<Named<String>>> JOINED_COLUMNS =
      Key.of(
          "columns",
          NAME_PAIRS,
          "The columns to add, or a map of new names to them. Without it, all but the keys are added.");
  public static final Key<Boolean> BROADCAST =
      Key.of(
              "broadcast",
              Shapes.BOOLEAN,
              "Sends the joined rows whole to every worker, which spares a large input its shuffle. An engine without such hints ignores it.")
          .orElse(false)
          .outsideDefinition();
  public static final Key<List<Named<Settings>>> JOIN =
      Key.of(
              "join",
              Shapes.mapOf(Section.of("a join", USING, JOINED_COLUMNS, BROADCAST)),
              "Left joins, by ref.NAME, that never fan out. An scd2 is joined as of each row's time, a partitioned model on the same ds.")
          .orElse(List.of());
  public static final Key<SqlSource> WHERE =
      Key.of("where", Shapes.SQL, "Keeps the input rows for which this is true.");
  public static final Key<List<Named<SqlSource>>> SELECT =
      Key.of(
          "select",
          Shapes.mapOf(Shapes.SQL),
          "Replaces the input's columns by these row expressions. The time column and ds carry over.");
  public static final Key<SqlSource> SQL =
      Key.of(
          "sql",
          Shapes.SQL,
          "The input as one SELECT, in place of from. It may also be NAME.sql beside this file.");
  public static final Key<Boolean> BATCH =
      Key.of(
              "batch",
              Shapes.BOOLEAN,
              "Declares that the SQL gives the same rows over many partitions at once as over each alone. Needs time.")
          .orElse(false);
  private static final Key<Span> LOOKBACK =
      Key.of("lookback", Shapes.SPAN, "How far before the partition's start the window begins.")
          .required();
  public static final Key<List<Named<Span>>> READS =
      Key.of(
              "reads",
              Shapes.mapOf(
                  Shapes.either(
                      Shapes.choice(List.of(Span.ALL), Span::toString),
                      Section.of("an entry of reads", LOOKBACK).map(read -> read.get(LOOKBACK)))),
              "Widens the window in which the SQL sees an input, by ref.NAME or source.NAME.")
          .orElse(List.of());

  // The partition size, start and end count through their effect, whichever file sets them.
  public static final Key<Partitioning> PARTITION =
      Key.of(
              "partition",
              Shapes.described(
                  Partitioning.class,
                  size ->
                      switch (size) {
                        case HOUR -> "One partition for each hour.";
                        case DAY -> "One partition for each day, in the project's time zone.";
                        case WEEK -> "One partition for each week, from Monday.";
                        case MONTH -> "One partition for each calendar month.";
                        case YEAR -> "One partition for each calendar year.";
                        case NONE -> "No partitions: one table, which is rebuilt whole.";
                      }),
              "The length of a partition. Default: the input's, or else day.")
          .outsideDefinition();
  public static final Key<Interval> START =
      Key.of("start", Shapes.DATE, "A later start than the project's.").outsideDefinition();
  public static final Key<Interval> END =
      Key.of("end", Shapes.DATE, "The last day or hour to build.").outsideDefinition();

  public static final Key<List<String>> SORT_BY =
      Key.of(
              "sort_by",
              Shapes.NAMES,
              "The physical order of written rows; a name may be followed by desc.")
          .orElse(List.of())
          .outsideDefinition();
  public static final Key<List<List<String>>> INDEXES =
      Key.of(
              "indexes",
              Shapes.listOf(Shapes.NAMES),
              "Indexes to keep on the table, each a list of columns. An engine without indexes ignores it.")
          .orElse(List.of())
          .outsideDefinition();
  public static final Key<List<String>> BUCKET_COLUMNS =
      Key.of("columns", Shapes.NAMES, "The columns to hash, each into its own buckets.").required();
  public static final Key<Long> BUCKETS =
      Key.of("buckets", Shapes.POSITIVE_INT, "How many buckets each column has.").required();
  public static final Key<Settings> BUCKET_BY =
      Key.of(
              "bucket_by",
              Section.of("bucket_by", BUCKET_COLUMNS, BUCKETS),
              "Spreads the rows over files by the hash of their keys. An engine without Iceberg ignores it.")
          .outsideDefinition();
  public static final Key<Span> RETENTION =
      Key.of(
              "retention",
              Shapes.SPAN,
              "Partitions further than this behind the newest are dropped.")
          .outsideDefinition();
  public static final Key<Boolean> PARTIAL =
      Key.of(
              "partial",
              Shapes.BOOLEAN,
              "Also build the first partition that is not ready, and again as input arrives.")
          .orElse(false)
          .outsideDefinition();
  public static final Key<OnChange> ON_CHANGE =
      Key.of(
              "on_change",
              Shapes.choice(OnChange.class),
              "Whether a changed definition rebuilds history, or applies from now on.")
          .orElse(OnChange.REBUILD)
          .outsideDefinition();
  public static final Key<String> PUBLISH_GROUP =
      Key.of(
              "publish_group",
              Shapes.TEXT,
              "A partition of the models that share this name is published only when all of them are ready and pass.")
          .outsideDefinition();
  public static final Key<String> SCHEMA =
      Key.of("schema", Shapes.TEXT, "The schema of the table. Default: the target's.")
          .outsideDefinition();
  public static final Key<String> ALIAS =
      Key.of("alias", Shapes.TEXT, "The name of the table. Default: the model's.")
          .outsideDefinition();
  public static final Key<Boolean> ENABLED =
      Key.of(
              "enabled",
              Shapes.scalar(
                  "true or false, or a template that gives one",
                  () ->
                      Schemas.anyOf(List.of(Schemas.ofType("boolean"), Schemas.matching("\\{\\{"))),
                  scalar -> Shapes.BOOLEAN.read(scalar, new Diagnostics())),
              "A model that is not enabled is left out of the project.")
          .orElse(true)
          .outsideDefinition();
  public static final Key<List<Named<List<String>>>> GRANTS =
      Key.of(
              "grants",
              Shapes.mapOf(Shapes.NAMES),
              "For each privilege, such as select, who holds it.")
          .orElse(List.of())
          .outsideDefinition();
  public static final Key<List<SqlSource>> AFTER_PUBLISH =
      Key.of(
              "after_publish",
              Shapes.listOf(Shapes.SQL),
              "Statements to run after a run has published the model; {{this}} is its table.")
          .orElse(List.of())
          .outsideDefinition();

  @Internal
  public static final Key<List<SqlSource>> BEFORE_BUILD =
      Key.of(
              "before_build",
              Shapes.listOf(Shapes.SQL),
              "Statements to run before a run computes any of the model; {{this}} is its table.")
          .orElse(List.of())
          .outsideDefinition();

  @Internal
  public static final Key<List<Named<Value>>> VARS =
      Key.of(
              "vars",
              Shapes.mapOf(Shapes.VALUE),
              "Vars for this model and its tests, over the project's and the target's.")
          .orElse(List.of())
          .outsideDefinition();

  public static final Key<String> RENAMED_FROM =
      Key.of(
              "renamed_from",
              Shapes.TEXT,
              "The model's former name, whose data and state it takes over.")
          .outsideDefinition();

  public static final Key<SqlSource> EXPR =
      Key.of("expr", Shapes.SQL, "Computes the column from the row's other output columns.");

  /** How a model with one input names and shapes it. */
  public static final List<Key<?>> INPUT =
      List.of(FROM, JOIN, WHERE, SELECT, SQL, Keys.TIME, BATCH, READS);

  /** For models that are built a partition at a time. */
  public static final List<Key<?>> ADVANCING = List.of(PARTITION, START, END, PARTIAL, ON_CHANGE);

  /** For models that store rows. */
  public static final List<Key<?>> STORED =
      List.of(SORT_BY, BUCKET_BY, INDEXES, PUBLISH_GROUP, ExportKeys.EXPORTS);

  /** For every model. */
  public static final List<Key<?>> COMMON =
      List.of(
          SCHEMA,
          ALIAS,
          ENABLED,
          VARS,
          GRANTS,
          BEFORE_BUILD,
          AFTER_PUBLISH,
          RENAMED_FROM,
          UnitTestKeys.UNIT_TESTS,
          Keys.DESCRIPTION,
          Keys.OWNER,
          Keys.TAGS,
          Keys.META);

  private ModelKeys() {}

  /** The keys of a model with one input and a partitioned table, and then its own. */
  public static List<Key<?>> partitioned(Key<?>... own) {
    return Stream.of(List.<Key<?>>of(own), INPUT, ADVANCING, List.<Key<?>>of(RETENTION), STORED)
        .flatMap(List::stream)
        .toList();
  }
}
