package dev.grainline.dbt.internal.jinja;

import static dev.grainline.sql.Sql.quote;
import static java.util.stream.Collectors.toSet;

import dev.grainline.project.internal.dbt.DbtArtifacts;
import dev.grainline.project.internal.dbt.DbtNode;
import dev.grainline.project.internal.dbt.Json;
import dev.grainline.sql.internal.parse.Grammar;
import dev.grainline.sql.internal.parse.Lexer;
import dev.grainline.sql.internal.parse.Token;
import dev.grainline.template.Template;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What dbt compiled for a node, and the relations in it. */
final class CompiledSql {
  private static final String EPHEMERAL = "__dbt__cte__";

  private final DbtArtifacts dbt;
  private final DbtNode node;
  private final Grammar grammar;
  private final Map<String, String> tagsByRelation = new LinkedHashMap<>();
  private final Map<String, String> relationsByTag = new HashMap<>();

  CompiledSql(DbtArtifacts dbt, DbtNode node, Relations relations) {
    this.dbt = dbt;
    this.node = node;
    this.grammar = Grammar.of(dbt.engine()).orElse(Grammar.WIDEST);
    // A macro may find a table by its name, and then dbt knows of no dependency.
    Stream.concat(
            dbt.ancestors(node).stream(),
            dbt.nodes().stream().filter(each -> each.is("seed") || each.is("source")))
        .forEach(
            each -> {
              String relation =
                  each.isEphemeral()
                      ? EPHEMERAL
                          + (node.json()
                                  .text("compiled_code")
                                  .contains(EPHEMERAL + each.table().name())
                              ? each.table().name()
                              : each.name())
                      : spelling(each);
              if (!relation.isEmpty()) {
                tagsByRelation.putIfAbsent(relation, relations.tag(each));
                relationsByTag.putIfAbsent(relations.tag(each), relation);
              }
            });
  }

  /** A project's own {@code ref} or {@code source} may leave out the database. */
  private String spelling(DbtNode relation) {
    String whole = relation.json().text("relation_name");
    String sql = node.json().text("compiled_code");
    if (!node.parents().contains(relation.id()) || sql.contains(whole)) {
      return whole;
    }
    return Pattern.compile(
            "(?<![\\w.\"'])(\"?)"
                + Pattern.quote(relation.table().schema())
                + "\\1\\.(\"?)"
                + Pattern.quote(relation.table().name())
                + "\\2(?!\\w)")
        .matcher(sql)
        .results()
        .map(MatchResult::group)
        .findFirst()
        .orElse(whole);
  }

  Grammar grammar() {
    return grammar;
  }

  /**
   * The node's own SQL, without what dbt adds: ephemeral models, and the bounds of a microbatch.
   */
  Optional<String> text() {
    if (node.json().at("compiled_code").isAbsent()) {
      return Optional.empty();
    }
    String sql = node.json().text("compiled_code");
    List<Json> added = node.json().items("extra_ctes");
    if (!added.isEmpty()) {
      String last = added.get(added.size() - 1).text("sql").strip();
      int from = sql.indexOf(added.get(0).text("sql").strip());
      int to = sql.indexOf(last, Math.max(0, from)) + last.length();
      if (from < 0 || to < from + last.length()) {
        return Optional.empty();
      }
      String rest = sql.substring(to).stripLeading();
      sql =
          rest.startsWith(",")
              ? sql.substring(0, from) + rest.substring(1)
              : sql.substring(0, from).replaceFirst("(?i)with\\s*\\z", "") + rest;
    }
    if (node.config().text("incremental_strategy").equals("microbatch")) {
      sql =
          sql.replaceAll(
              "\\(select \\* from (\\S+) where [^()]*(?:\\([^()]*\\)[^()]*)*?'\\d{4}-\\d\\d-\\d\\d [\\d:]+\\+00:00'\\)(?: _dbt_et_filter_subq_\\w+)?",
              "$1");
    }
    return Optional.of(sql.replace("\r\n", "\n"));
  }

  boolean isRelation(String sql) {
    return tagsByRelation.containsKey(sql);
  }

  /** What dbt has where a template has a hole. */
  String relation(Template.Hole hole) {
    return relationsByTag.getOrDefault(hole.toString(), hole.toString());
  }

  /** A stretch of SQL with tags for its relations. One in a string or a comment stays. */
  String restored(String sql, int from, int to, UnaryOperator<String> escape) {
    StringBuilder text = new StringBuilder();
    int at = from;
    List<Token> tokens = Lexer.tokens(sql, grammar);
    Set<Integer> ends = tokens.stream().map(Token::to).collect(toSet());
    for (Token token : tokens) {
      if (token.from() >= at && token.isName()) {
        for (Map.Entry<String, String> relation : tagsByRelation.entrySet()) {
          int end = token.from() + relation.getKey().length();
          if (end <= to && sql.startsWith(relation.getKey(), token.from()) && ends.contains(end)) {
            text.append(escape.apply(sql.substring(at, token.from()))).append(relation.getValue());
            at = end;
            break;
          }
        }
      }
    }
    return text + escape.apply(sql.substring(at, to));
  }

  /**
   * Whether two queries differ only in their layout, their comments and the case of their words.
   */
  boolean isSame(String one, String other) {
    return words(one).equals(words(other));
  }

  /** A template without the name that dbt gives a DuckDB file, which it may not have here. */
  String portable(String template) {
    return dbt.engine().equals("duckdb")
        ? template.replaceAll(
            "(?<!')"
                + Pattern.quote(quote(node.json().text("database")) + ".")
                + "(?=\"[^\"]+\"\\.)",
            "")
        : template;
  }

  private List<String> words(String sql) {
    List<String> words =
        new ArrayList<>(
            Lexer.tokens(sql, grammar).stream()
                .filter(token -> token.kind() != Token.Kind.END)
                .map(
                    token ->
                        token.kind() == Token.Kind.WORD
                            ? token.key()
                            : sql.substring(token.from(), token.to()))
                .toList());
    while (!words.isEmpty() && words.get(words.size() - 1).equals(";")) {
      words.remove(words.size() - 1);
    }
    return words;
  }
}
