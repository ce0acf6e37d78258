package dev.grainline.dbt.internal;

import dev.grainline.dbt.internal.jinja.NodeTranslator;
import dev.grainline.dbt.internal.jinja.Translation;
import dev.grainline.model.Ref;
import dev.grainline.project.internal.dbt.DbtNode;
import dev.grainline.project.internal.dbt.Json;
import dev.grainline.sql.Value;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Brings over data tests: dbt's own as the same tests, and others as their macros or their SQL. */
final class DbtTests {
  private static final Pattern ABOVE = Pattern.compile("\\s*(>=?|!=|<>)\\s*(\\d{1,15})\\s*");

  private final Importing in;

  DbtTests(Importing in) {
    this.in = in;
  }

  void write() {
    in.all("test").forEach(this::write);
  }

  private void write(DbtNode test) {
    NodeTranslator translator = in.translator(test);
    Json generic = test.json().at("test_metadata");
    Optional<DbtNode> owner = owner(test);
    Optional<Draft> keys = owner.flatMap(node -> in.made().find(in.names().of(node)));
    if (keys.isEmpty()) {
      in.leaveOut(test, "the test " + test.name() + ", which reads no model or source");
      return;
    }
    String column = generic.text("kwargs", "column_name").replaceFirst("^\"(.*)\"$", "$1");
    boolean isOnColumn =
        column.matches("\\w+")
            || in.tables().names(owner.get()).filter(names -> names.contains(column)).isPresent();
    Draft entry = new Draft();
    Optional<Long> warnAbove = above(test.config().text("warn_if"));
    Optional<Long> failAbove = above(test.config().text("error_if"));
    boolean isCounted =
        warnAbove.isPresent()
            && failAbove.isPresent()
            && test.config().text("fail_calc").matches("|count\\(\\*\\)");
    boolean warns = test.config().text("severity").equalsIgnoreCase("warn");
    String where = test.config().text("where");
    Optional<String> filter =
        where.isEmpty() ? Optional.of("") : translator.statement(where, in.schema());
    // dbt counts the values that are not accepted, where the test of that name counts their rows.
    boolean countsAlike =
        !generic.text("name").equals("accepted_values")
            || warnAbove.orElse(0L) + failAbove.orElse(0L) == 0;
    if (isCounted
        && countsAlike
        && filter.isPresent()
        && builtIn(test, translator, isOnColumn, entry)) {
      entry.set("where", filter.get());
    } else {
      String tag = in.names().tag(owner.get());
      Optional<Translation> sql =
          generic.isAbsent()
              ? translator.query()
              : translator.genericTest(
                  where.isEmpty()
                      ? tag
                      : "(select * from "
                          + tag
                          + " where "
                          + filter.orElse(where)
                          + ") dbt_subquery");
      if (sql.isEmpty()) {
        in.leaveOut(
            test,
            "the test "
                + test.name()
                + ", which dbt has not compiled; import again after: dbt compile");
        return;
      }
      in.report().add(in.project().place(test), sql.get(), false);
      String query = in.aliased(test, sql.get().template());
      if (!isCounted) {
        if (!warns && !test.config().text("warn_if").equals(test.config().text("error_if"))) {
          in.leaveOut(test, "the warn_if of the test " + test.name() + "; its error_if holds");
        }
        query =
            "select failures from (\n  select "
                + test.config().text("fail_calc")
                + " as failures from (\n"
                + query
                + "\n  ) as wrong\n) as counted\nwhere failures "
                + test.config().text(warns ? "warn_if" : "error_if");
      }
      boolean isPlain =
          !warns
              && warnAbove.orElse(0L) + failAbove.orElse(0L) == 0
              && !test.config().isTrue("store_failures");
      if (generic.isAbsent() && isPlain) {
        in.made()
            .text(
                "tests/"
                    + in.folder(test).replaceFirst("tests/", "")
                    + in.names()
                        .free(Ref.model("test_" + test.name()))
                        .name()
                        .substring("test_".length())
                    + ".sql",
                query + "\n");
        in.report().count("test");
        return;
      }
      entry
          .set("sql", generic.isAbsent() ? query : query.replace(tag, "{{this}}"))
          .set("name", test.name());
    }
    if (warns) {
      entry.set("severity", "warn");
    }
    if (isCounted) {
      long fails = warns ? 0 : failAbove.get();
      long passes = warns ? warnAbove.get() : Math.min(warnAbove.get(), fails);
      threshold(entry, "warn_above", passes);
      threshold(entry, "fail_above", fails);
    }
    if (test.config().isTrue("store_failures")) {
      entry.flag("store_failures");
    }
    (isOnColumn ? keys.get().column(column) : keys.get()).add("tests", entry);
    in.report().count("test");
  }

  private static void threshold(Draft entry, String key, long count) {
    if (count > 0) {
      entry.set(key, new Value.Numeric(Long.toString(count)));
    }
  }

  /** What a generic test is declared on; for any other, the last relation that it reads. */
  private Optional<DbtNode> owner(DbtNode test) {
    List<DbtNode> parents = in.parents(test);
    Optional<String> tag =
        in.translator(test)
            .relation(
                test.json()
                    .text("test_metadata", "kwargs", "model")
                    .replaceFirst("get_where_subquery\\((.*)\\)", "$1"));
    return in.dbt()
        .node(test.json().text("attached_node"))
        .or(
            () ->
                parents.stream()
                    .filter(parent -> tag.equals(Optional.of(in.names().tag(parent))))
                    .findFirst())
        .or(
            () ->
                parents.stream()
                    .max(Comparator.comparing(parent -> in.dbt().ancestors(parent).size())));
  }

  /**
   * Sets the test of the same meaning, if there is one, and the project has not written its own of
   * that name.
   */
  private boolean builtIn(
      DbtNode test, NodeTranslator translator, boolean isOnColumn, Draft entry) {
    Json generic = test.json().at("test_metadata");
    Json arguments = generic.at("kwargs");
    String name = generic.text("name");
    if (name.equals("unique_combination_of_columns")
        && generic.text("namespace").equals("dbt_utils")
        && !isOnColumn
        && arguments.texts("combination_of_columns").stream()
            .allMatch(column -> column.matches("\\w+"))) {
      entry.set("unique", arguments.texts("combination_of_columns"));
      return true;
    }
    if (!isOnColumn
        || !generic.text("namespace").matches("|dbt")
        || test.json()
            .texts("depends_on", "macros")
            .contains("macro." + in.dbt().projectName() + ".test_" + name)) {
      return false;
    }
    Optional<String> other =
        name.equals("relationships") ? translator.relation(arguments.text("to")) : Optional.empty();
    List<Json> values = arguments.items("values");
    if (name.equals("unique") || name.equals("not_null")) {
      entry.set(name, new Draft());
    } else if (name.equals("accepted_values")
        && !values.isEmpty()
        && values.stream()
            .noneMatch(
                value ->
                    value.isAbsent()
                        || value.text().contains("{{")
                        || (arguments.text("quote").equals("false")
                            && value.value() instanceof Value.Chars))) {
      entry.set(name, arguments.at("values").value());
    } else if (other.isPresent() && arguments.text("field").matches("\\w+")) {
      entry
          .in(name)
          .set("to", other.get().replaceAll("[{}]", ""))
          .set("field", arguments.text("field"));
    }
    return !entry.isEmpty();
  }

  /** The greatest count that does not meet a condition such as {@code > 10}. */
  private static Optional<Long> above(String condition) {
    Matcher match = ABOVE.matcher(condition.isEmpty() ? "> 0" : condition);
    if (!match.matches()) {
      return Optional.empty();
    }
    long number = Long.parseLong(match.group(2));
    return match.group(1).startsWith(">")
        ? Optional.of(number - match.group(1).length() + 1).filter(count -> count >= 0)
        : Optional.of(number).filter(count -> count == 0);
  }
}
