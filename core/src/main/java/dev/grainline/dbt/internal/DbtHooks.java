package dev.grainline.dbt.internal;

import dev.grainline.dbt.internal.jinja.NodeTranslator;
import dev.grainline.project.internal.dbt.DbtNode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Brings over hooks and grants. */
final class DbtHooks {
  private DbtHooks() {}

  static void ofModel(Importing in, DbtNode node, NodeTranslator translator, Draft keys) {
    node.config()
        .fields("grants")
        .forEach(
            (privilege, holders) ->
                keys.in("grants").set(privilege.replace("+", ""), holders.value()));
    Stream<String> header = node.config().texts("sql_header").stream();
    keys.set(
        "before_build",
        statements(
            in,
            node,
            Stream.concat(header, texts(node, "pre-hook")).toList(),
            jinja -> translator.statement(jinja, in.schema()),
            translator));
    keys.set(
        "after_publish",
        statements(
            in,
            node,
            texts(node, "post-hook").toList(),
            jinja -> translator.statement(jinja, in.schema()),
            translator));
  }

  /**
   * The statements of {@code on-run-start} or {@code on-run-end}, which dbt has compiled as nodes.
   */
  static List<String> ofRun(Importing in, String moment) {
    List<String> all = new ArrayList<>();
    in.all("operation").stream()
        .filter(hook -> hook.json().texts("tags").contains(moment))
        .sorted(
            Comparator.comparing((DbtNode hook) -> hook.name().length())
                .thenComparing(DbtNode::name))
        .forEach(
            hook -> {
              NodeTranslator translator = in.translator(hook);
              all.addAll(
                  statements(
                      in,
                      hook,
                      List.of(hook.json().text("raw_code")),
                      jinja ->
                          translator
                              .statement(jinja, in.schema())
                              .filter(template -> !template.contains("{{this}}")),
                      translator));
            });
    return all;
  }

  private static Stream<String> texts(DbtNode node, String key) {
    return node.config().items(key).stream().map(hook -> hook.at("sql").or(hook).text());
  }

  private static List<String> statements(
      Importing in,
      DbtNode node,
      List<String> hooks,
      Function<String, Optional<String>> translate,
      NodeTranslator translator) {
    List<String> statements = new ArrayList<>();
    for (String jinja : hooks) {
      Optional<String> template = translate.apply(jinja);
      String shown = "the hook " + jinja.strip().lines().findFirst().orElse("");
      if (template.isEmpty()) {
        in.leaveOut(node, shown + ", whose Jinja has no equivalent");
      } else if (translator
          .render(template.get().replaceAll("\\{\\{(ref\\.[^}]+)}}", "$1"))
          .filter(sql -> namesDbtTable(in, sql))
          .isPresent()) {
        in.leaveOut(node, shown + ", which names one of dbt's tables and could change it");
      } else if (!template.get().isBlank()) {
        statements.add(template.get());
        in.report().count("hook");
      }
    }
    return statements;
  }

  private static boolean namesDbtTable(Importing in, String sql) {
    String bare = sql.replaceAll("'[^']*'|\"", "").toLowerCase(Locale.ROOT);
    return in.dbt().nodes().stream()
        .filter(node -> node.isBuilt() && !node.isEphemeral())
        .map(DbtNode::table)
        .filter(table -> bare.contains(table.name().toLowerCase(Locale.ROOT)))
        .anyMatch(
            table ->
                Pattern.compile(
                        "(?i)(?:\\b"
                            + Pattern.quote(table.schema())
                            + "\\.|\\b(?:into|update|table|view|from|truncate|exists)\\s+)"
                            + Pattern.quote(table.name())
                            + "(?![\\w.])")
                    .matcher(bare)
                    .find());
  }
}
