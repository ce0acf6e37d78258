package dev.grainline.dbt.internal.jinja;

import dev.grainline.config.SqlSource;
import dev.grainline.config.Text;
import dev.grainline.diagnostic.Diagnostics;
import dev.grainline.project.internal.dbt.DbtNode;
import dev.grainline.project.internal.dbt.Json;
import dev.grainline.sql.Value;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Translates the Jinja of one node. What it gives is expanded by the real templates and compared
 * with what dbt compiled, so a piece that would give other SQL is frozen instead.
 */
public final class NodeTranslator {
  private static final String HERE = "__grainline_branch__";
  private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");
  private static final Pattern TARGET = Pattern.compile("\\btarget(\\.name\\b|\\[['\"]name)");
  private static final Pattern RELATION =
      Pattern.compile("\\{\\{-?\\s*(ref|source)\\([^()]*\\)\\s*-?}}");
  private static final long MOST_WORK = 30_000_000;

  private final Library library;
  private final DbtNode node;
  private final Translator translator;
  private final CompiledSql compiled;
  private final Map<String, Value> ownVars = new LinkedHashMap<>();

  public NodeTranslator(Library library, Relations relations, DbtNode node) {
    this.library = library;
    this.node = node;
    this.translator = new Translator(library, relations, node.packageName());
    this.compiled = new CompiledSql(library.dbt(), node, relations);
  }

  /**
   * The node's query, as it is when it is built from nothing. There is none if dbt has not compiled
   * what that needs.
   */
  public Optional<Translation> query() {
    String jinja = node.json().text("raw_code").replace("\r\n", "\n");
    Optional<String> sql = compiled.text();
    if (sql.isEmpty()) {
      return unchecked(jinja, scope(true)).map(template -> finished(template, List.of()));
    }
    for (boolean keepsLines : List.of(true, false)) {
      Optional<Translation> found =
          Untranslatable.attempt(() -> aligned(PieceParser.parse(jinja, keepsLines), sql.get()))
              .flatMap(each -> each);
      if (found.isPresent()) {
        return found;
      }
    }
    return jinja.contains("is_incremental")
        ? Optional.empty()
        : Optional.of(frozenWhole(jinja, sql.get()));
  }

  /** A generic test's query, which calls its macro if that gives what dbt compiled. */
  public Optional<Translation> genericTest(String model) {
    Json test = node.json().at("test_metadata");
    String name =
        (test.text("namespace").isEmpty() ? "" : test.text("namespace") + ".")
            + "test_"
            + test.text("name");
    Scope scope = scope(false);
    scope.names().put("model", new Meaning.Text(model));
    Map<String, Expr> named = new LinkedHashMap<>();
    test.fields("kwargs")
        .forEach(
            (key, value) ->
                named.put(key, key.equals("model") ? new Expr.Name(key) : argument(value)));
    return Untranslatable.attempt(
            () ->
                translator.text(
                    new Piece.Print(
                        new Expr.Call(ExprParser.parse(name), List.of(), named),
                        new Piece.Written(name, 1)),
                    scope))
        .filter(
            template ->
                render(template)
                    .filter(
                        sql -> compiled.text().map(own -> compiled.isSame(sql, own)).orElse(true))
                    .isPresent())
        .map(template -> finished(template, List.of()))
        .or(() -> compiled.text().map(sql -> frozenWhole(name + "(...)", sql)));
  }

  /** A statement that dbt compiles only as it runs it, such as a hook. */
  public Optional<String> statement(String jinja, String schema) {
    Scope scope = scope(false);
    scope.names().put("this", new Meaning.Text("{{this}}"));
    scope.names().put("target.schema", new Meaning.Constant(new Value.Chars(schema)));
    return unchecked(jinja, scope);
  }

  /**
   * A template for the node's {@code enabled}, if that depends on vars and is now as dbt found it.
   */
  public Optional<String> enabled(boolean isEnabled) {
    Stream<Expr> configured =
        Untranslatable.attempt(() -> PieceParser.parse(node.json().text("raw_code"), false))
            .orElse(List.of())
            .stream()
            .map(
                piece ->
                    piece instanceof Piece.Print print
                            && print.value() instanceof Expr.Call call
                            && call.name().equals("config")
                        ? call.named().get("enabled")
                        : null)
            .filter(Objects::nonNull);
    return configured
        .findFirst()
        .or(() -> Optional.of(argument(node.json().at("unrendered_config", "enabled"))))
        .flatMap(
            condition ->
                Untranslatable.attempt(
                    () ->
                        translator
                            .expressions()
                            .branches(condition, scope(false), () -> "true", () -> "")))
        .filter(
            template ->
                template.contains("{{")
                    && render(template).equals(Optional.of(isEnabled ? "true" : "")))
        .map(template -> template.replaceFirst("^\\{\\{#([\\w.-]+)}}true\\{\\{/\\1}}$", "{{$1}}"));
  }

  /** A call of one of the project's macros, if it can be a file of its own. */
  public Optional<String> macro() {
    return Untranslatable.attempt(() -> translator.expressions().calls().file(library.parse(node)))
        .filter(file -> !file.text().isBlank())
        .map(file -> "{{> " + file.name() + "}}");
  }

  /** The tag of {@code ref(...)} or {@code source(...)}, as YAML writes those. */
  public Optional<String> relation(String jinja) {
    return unchecked(jinja.contains("{{") ? jinja : "{{ " + jinja + " }}", scope(false))
        .filter(tag -> tag.matches("\\{\\{(ref|source)\\.[^}]+}}"));
  }

  /** A template's SQL, with dbt's relations. */
  public Optional<String> render(String template) {
    Diagnostics found = new Diagnostics();
    String sql =
        library
            .templates(ownVars)
            .compile(new SqlSource(Text.of(node.file(), template)), found)
            .render(compiled::relation);
    return Optional.of(sql).filter(unused -> found.errorCount() == 0);
  }

  private Optional<String> unchecked(String jinja, Scope scope) {
    return Untranslatable.attempt(
            () -> SqlWriter.tidy(translator.text(PieceParser.parse(jinja, true), scope)))
        .filter(template -> render(template).isPresent());
  }

  /** A value of YAML, in which dbt reads some text as Jinja. */
  private static Expr argument(Json value) {
    if (value.element().isJsonArray()) {
      return new Expr.Items(value.items().stream().map(NodeTranslator::argument).toList());
    }
    String text = value.text().strip();
    if (text.matches("(?s)\\{\\{.*}}|(ref|source|var|env_var)\\(.*\\)")) {
      return ExprParser.parse(text.replaceAll("^\\{\\{|}}$", ""));
    }
    return text.contains("{{") ? new Expr.Unread() : new Expr.Literal(value.value());
  }

  private Scope scope(boolean hasOwnVars) {
    return Scope.of(
        node.packageName(), Optional.of(ownVars).filter(unused -> hasOwnVars && node.isBuilt()));
  }

  private Optional<Translation> aligned(List<Piece> pieces, String sql) {
    Optional<String> whole =
        Untranslatable.attempt(() -> SqlWriter.tidy(translator.text(pieces, scope(true))))
            .filter(template -> gives(template, sql));
    if (whole.isPresent() || (long) pieces.size() * sql.length() > MOST_WORK) {
      return whole.map(template -> finished(template, List.of()));
    }
    Alignment alignment = new Alignment(sql, compiled.grammar());
    return alignment
        .of(steps(pieces, scope(true)))
        .flatMap(placed -> write(placed, alignment, sql));
  }

  private boolean gives(String template, String sql) {
    return render(template).filter(own -> compiled.isSame(own, sql)).isPresent();
  }

  private List<Alignment.Step> steps(List<Piece> pieces, Scope scope) {
    List<Alignment.Step> steps = new ArrayList<>();
    for (Piece piece : pieces) {
      String origins = scope.origins(piece.written().text());
      Scope before = scope.copy();
      Optional<Alignment.Known> known = known(piece, () -> translator.text(piece, scope), origins);
      if (known.isEmpty()) {
        scope.lose(piece.written().text());
      }
      if (piece instanceof Piece.If choice
          && (known.isEmpty() || choice.written().text().contains("is_incremental"))) {
        steps.add(ways(choice, before, known));
      } else {
        steps.add(known.isPresent() ? known.get() : new Alignment.Unknown(piece, origins));
      }
    }
    return steps;
  }

  private Optional<Alignment.Known> known(
      Piece piece, Supplier<String> translation, String origins) {
    return Untranslatable.attempt(translation)
        .flatMap(
            template ->
                (piece instanceof Piece.Sql
                        ? Optional.of(piece.written().text())
                        : render(template + "\n" + HERE).map(sql -> sql.replace(HERE, "")))
                    .map(sql -> new Alignment.Known(piece, template, sql, origins)));
  }

  /**
   * Either branch of a condition. One that dbt took only because the table was there gives way to
   * what is left without it.
   */
  private Alignment.Step ways(Piece.If choice, Scope scope, Optional<Alignment.Known> whole) {
    List<List<Alignment.Step>> ways = new ArrayList<>();
    Optional<Value> fixed =
        Untranslatable.attempt(() -> translator.expressions().constant(choice.condition(), scope));
    for (boolean holds : List.of(true, false)) {
      List<Alignment.Step> way =
          new ArrayList<>(steps(holds ? choice.then() : choice.otherwise(), scope.copy()));
      Supplier<String> other =
          () -> translator.text(holds ? choice.otherwise() : choice.then(), scope.copy());
      Optional<String> frame =
          Untranslatable.attempt(
              () ->
                  translator
                      .expressions()
                      .branches(
                          choice.condition(),
                          scope,
                          holds ? () -> HERE : other,
                          holds ? other : () -> HERE));
      boolean isTaken = frame.flatMap(this::render).equals(Optional.of(HERE));
      String[] ends = frame.orElse("").split(HERE, -1);
      if (isTaken && ends.length == 2) {
        way.add(0, new Alignment.Mark(ends[0], Optional.empty()));
        way.add(new Alignment.Mark(ends[1], Optional.empty()));
        ways.add(0, way);
        continue;
      }
      if (!isTaken
          && head(choice).contains("is_incremental")
          && (whole.isPresent() || fixed.isPresent())) {
        way.add(0, new Alignment.Dropping());
        way.add(new Alignment.Replacing(whole));
      } else {
        way.add(0, new Alignment.Mark("", Optional.of(choice)));
      }
      ways.add(way);
    }
    return new Alignment.Choice(ways);
  }

  private Optional<Translation> write(List<Alignment.Placed> all, Alignment alignment, String sql) {
    SqlWriter writer = new SqlWriter();
    List<Translation.Frozen> frozen = new ArrayList<>();
    StringBuilder expected = new StringBuilder();
    int copied = 0;
    int dropping = 0;
    for (Alignment.Placed placed : all) {
      Alignment.Step step = placed.step();
      Optional<String> gap =
          Optional.of(alignment.spaceBefore(placed.from()))
              .filter(unused -> placed.to() > placed.from());
      if (step instanceof Alignment.Dropping) {
        expected.append(sql, copied, dropping++ == 0 ? placed.from() : copied);
        continue;
      }
      if (step instanceof Alignment.Replacing replacing && --dropping == 0) {
        Alignment.Known kept = replacing.by().orElseThrow(Untranslatable::new);
        writer.add(" " + kept.template() + "\n", Optional.empty(), false);
        expected.append(" ").append(kept.sql()).append("\n");
        copied = placed.to();
      }
      if (dropping > 0) {
        continue;
      }
      if (step instanceof Alignment.Known known) {
        writer.add(known.template(), gap, false);
      } else if (step instanceof Alignment.Mark mark) {
        mark.frozen()
            .ifPresent(
                choice ->
                    frozen.add(freeze(choice.written().line(), head(choice), head(choice), "")));
        writer.add(
            mark.frozen().map(choice -> marker(head(choice))).orElse(mark.template()),
            Optional.empty(),
            false);
      } else if (step instanceof Alignment.Unknown unknown
          && (gap.isPresent() || !(unknown.piece() instanceof Piece.Other))) {
        Piece.Written written = unknown.piece().written();
        frozen.add(
            freeze(
                written.line(),
                written.text(),
                unknown.origins(),
                sql.substring(placed.from(), placed.to())));
        String text =
            restored(sql, placed.from(), placed.to(), reads(written.text(), unknown.origins()));
        String before = gap.orElse("");
        writer.add(
            marker(written.text())
                + (before.contains("\n") ? before.substring(before.lastIndexOf('\n')) : "")
                + text,
            gap,
            gap.isPresent());
      }
    }
    String wanted = expected + sql.substring(copied);
    return Stream.of(SqlWriter.tidy(writer.toString()), writer.toString())
        .filter(template -> gives(template, wanted))
        .findFirst()
        .map(template -> finished(template, frozen));
  }

  private Translation frozenWhole(String jinja, String sql) {
    String body = compiled.isSame(SqlWriter.tidy(sql), sql) ? SqlWriter.tidy(sql) : sql.strip();
    return finished(
        marker(jinja.contains("\n") ? "all of " + node.file() : jinja)
            + "\n"
            + restored(body, 0, body.length(), reads(jinja, jinja)),
        List.of(freeze(1, jinja, jinja, sql)));
  }

  private String restored(String sql, int from, int to, EnvironmentReads reads) {
    return compiled.restored(sql, from, to, text -> reads.hidden(translator.escaped(text)));
  }

  private EnvironmentReads reads(String jinja, String origins) {
    return new EnvironmentReads(library, node.packageName(), jinja, origins);
  }

  private Translation finished(String template, List<Translation.Frozen> frozen) {
    return new Translation(
        compiled.portable(template), Library.used(ownVars, template), List.copyOf(frozen));
  }

  private Translation.Frozen freeze(int line, String jinja, String origins, String sql) {
    String reach = library.reach(origins);
    List<String> dangers = new ArrayList<>();
    if (DATE.matcher(sql).results().anyMatch(date -> !jinja.contains(date.group()))
        || origins.matches("(?s).*(run_started_at|modules\\.datetime).*")) {
      dangers.add("a date");
    }
    if (reach.contains("get_columns_in_relation")) {
      dangers.add("a column list");
    } else if (reach.matches("(?s).*(run_query|load_result|get_relation)\\(.*")) {
      dangers.add("what dbt found in the warehouse");
    }
    EnvironmentReads reads = reads(jinja, origins);
    reads.requireKnown(sql, node.file() + ":" + line);
    if (!reads.names().isEmpty()) {
      dangers.add("what was made of " + String.join(", ", reads.names()) + ", which may be secret");
    }
    if (TARGET.matcher(library.withVars(node.packageName(), reach)).find()) {
      dangers.add("what dbt chose for one target, on all targets");
    }
    if (RELATION.matcher(jinja).matches() && !compiled.isRelation(sql.strip())) {
      dangers.add("a relation that dbt changed, as --defer and --sample do");
    }
    if (reach.contains("flags.WHICH")) {
      dangers.add("what depends on dbt's command");
    }
    if (reach.contains("is_incremental") && node.materialized().equals("incremental")) {
      dangers.add("SQL that may read only new rows");
    }
    return new Translation.Frozen(
        line,
        brief(jinja),
        Optional.of(String.join(" and ", dangers)).filter(text -> !text.isEmpty()));
  }

  private static String head(Piece choice) {
    return choice.written().text().replaceFirst("(?s)%}.*", "%}");
  }

  private static String marker(String jinja) {
    return Translator.comment("frozen: " + brief(jinja));
  }

  private static String brief(String jinja) {
    String line = jinja.replaceAll("\\{[{%]-?|-?[}%]}", " ").replaceAll("\\s+", " ").strip();
    return line.length() <= 90 ? line : line.substring(0, 87) + "...";
  }
}
