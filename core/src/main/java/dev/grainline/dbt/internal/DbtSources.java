package dev.grainline.dbt.internal;

import static java.util.stream.Collectors.toSet;

import dev.grainline.model.Ref;
import dev.grainline.project.internal.dbt.DbtNode;
import dev.grainline.project.internal.dbt.Json;
import dev.grainline.sql.Sql;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Brings over sources. None is timed, so that every reader sees all of its rows, as in dbt. */
final class DbtSources {
  private DbtSources() {}

  static void write(Importing in) {
    // A unit test gives some columns of an input, and needs the types of the rest.
    Set<String> typed =
        in.dbt().manifest().fields("unit_tests").values().stream()
            .flatMap(test -> in.dbt().ancestors(new DbtNode(test)).stream())
            .map(DbtNode::id)
            .collect(toSet());
    for (DbtNode source : in.all("source")) {
      Ref ref = in.names().of(source);
      if (Names.isExternal(source)) {
        external(in, source, ref);
        continue;
      }
      if (!ref.isSource()) {
        in.note(source, "where a source is the table of a seed, the seed is read in its place");
        continue;
      }
      Draft keys = in.made().declare(ref, source.json().text("source_name"));
      keys.set("table", in.dbt().place(source));
      if (in.dbt().isAttached(source)) {
        in.note(
            source,
            in.dbt().label(source)
                + " is in the database "
                + source.json().text("database")
                + ", which the target does not attach");
      }
      freshness(in, source, ref);
      in.describe(source, keys);
      if (typed.contains(source.id())) {
        in.tables()
            .columns(source)
            .orElse(List.of())
            .forEach(
                column ->
                    keys.column(column.name())
                        .set("type", column.portableType().map(Object::toString).orElse("")));
      }
    }
  }

  /**
   * Takes out those whose table is not there and which nothing reads, since a run would fail on
   * them.
   */
  static void prune(Importing in) {
    String all = in.made().all();
    for (DbtNode source : in.all("source")) {
      Ref ref = in.names().of(source);
      if (!ref.isSource()) {
        continue;
      }
      if (in.tables().isMissing(source)
          && !Pattern.compile(Pattern.quote(ref.toString()) + "(?![\\w-])").matcher(all).find()) {
        in.made().remove(ref);
        in.leaveOut(
            source,
            "the source "
                + in.dbt().label(source)
                + ", which has no table, and which nothing reads");
      } else {
        in.report().count("source");
      }
    }
  }

  /**
   * dbt-duckdb reads such a source with a function or as a file, and so does a view here, which
   * keeps DuckDB's types.
   */
  private static void external(Importing in, DbtNode source, Ref ref) {
    in.describe(source, in.made().declare(ref, "sources/" + source.json().text("source_name")));
    String relation =
        Pattern.compile("'([^':]+\\.\\w+)'")
            .matcher(source.json().text("relation_name"))
            .replaceAll(
                path ->
                    Matcher.quoteReplacement(
                        Sql.text(
                            (path.group(1).startsWith("/") ? "" : in.project().directory() + "/")
                                + path.group(1))));
    in.made().sql(ref, "select * from " + relation);
    in.note(
        source,
        in.dbt().label(source)
            + " has an external_location, so it is the view "
            + ref.name()
            + "; a source with a path would import it only when it changes");
    in.report().count("source");
  }

  private static void freshness(Importing in, DbtNode source, Ref ref) {
    Json limits = source.json().at("freshness");
    Draft ages = new Draft();
    for (String limit : List.of("warn_after", "error_after")) {
      ages.set(
          limit,
          limits.text(limit, "count").isEmpty()
              ? ""
              : limits.text(limit, "count") + " " + limits.text(limit, "period") + "s");
    }
    String time = source.json().text("loaded_at_field");
    if (ages.isEmpty() || in.tables().isMissing(source)) {
      return;
    }
    boolean isTime =
        in.tables()
            .columns(source)
            .map(
                all ->
                    all.stream()
                        .anyMatch(
                            column ->
                                column.name().equalsIgnoreCase(time)
                                    && column.type().matches("(?i)(date|timestamp).*")))
            .orElse(time.matches("\\w+"));
    if (!isTime || !limits.text("filter").isEmpty()) {
      in.leaveOut(
          source,
          "the freshness of "
              + in.dbt().label(source)
              + ", which needs a column of times and no filter");
      return;
    }
    Ref watched = in.names().free(Ref.source(ref.name() + "_freshness"));
    in.made()
        .declare(watched, source.json().text("source_name"))
        .set("table", in.dbt().place(source))
        .set("time", time)
        .set("freshness", ages);
    in.made()
        .comment(
            watched,
            "The table of "
                + ref
                + ", for grainline test. A timed source hides its rows before start, so models read that one.");
    in.made().startBy(in.yesterday().toString());
  }
}
