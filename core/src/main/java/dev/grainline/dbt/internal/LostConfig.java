package dev.grainline.dbt.internal;

import dev.grainline.project.internal.dbt.DbtNode;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reports the config that an import does not bring over, or brings over for one target alone. */
final class LostConfig {
  /** The keys that come over, and those that say only how dbt writes a table or shows it. */
  private static final Set<String> KNOWN =
      Set.of(
          """
      alias batch_size begin check_cols column_types contract dbt_valid_to_current delimiter docs enabled error_if \
      event_time fail_calc grants hard_deletes incremental_strategy indexes invalidate_hard_deletes materialized meta \
      on_schema_change persist_docs post-hook post_hook pre-hook pre_hook quote_columns schema severity snapshot_meta_column_names \
      sql_header store_failures strategy tags target_schema unique_key updated_at warn_if where"""
              .split(" "));

  /**
   * These come over as templates, which still follow the target, as a model's {@code enabled} does.
   */
  private static final Set<String> TEMPLATES =
      Set.of("post-hook", "post_hook", "pre-hook", "pre_hook", "sql_header");

  private static final Pattern NAMES_TARGET = Pattern.compile("(?s)\\{[{%].*\\btarget\\s*[.\\[]");

  /** In a model's own call of {@code config}, a key whose value names the target. */
  private static final Pattern BY_TARGET =
      Pattern.compile(
          "(\\w+)\\s*=(?!=)(?:(?!,\\s*\\w+\\s*=(?!=)).)*?\\btarget\\s*[.\\[]", Pattern.DOTALL);

  private static final Pattern CALL =
      Pattern.compile("(?s)\\{\\{-?\\s*config\\s*\\((.*?)\\)\\s*-?}}");

  /** A statement that names the target, such as a condition or a {@code set}. */
  private static final Pattern STATEMENT =
      Pattern.compile("\\{%-?\\s*(if|elif|set)\\s(?:(?!%}).)*\\btarget\\s*[.\\[]", Pattern.DOTALL);

  private LostConfig() {}

  static void tell(Importing in) {
    for (DbtNode node : in.dbt().nodes()) {
      if (node.isBuilt() || node.is("test")) {
        String whose = " of the " + node.type() + " " + node.name();
        Set<String> lost = new TreeSet<>(node.json().fields("unrendered_config").keySet());
        lost.removeIf(key -> KNOWN.contains(key) || node.config().at(key).isAbsent());
        if (!lost.isEmpty()) {
          in.leaveOut(node, "the config " + String.join(", ", lost) + whose);
        }
        Set<String> fixed = byTarget(node);
        if (!fixed.isEmpty()) {
          in.note(
              node,
              "the config "
                  + String.join(", ", fixed)
                  + whose
                  + " depends on the target, and is on every target what dbt compiled");
        }
        if (followsStatementOnTarget(node.json().text("raw_code"))) {
          in.note(
              node,
              "the config"
                  + whose
                  + " comes after Jinja that names the target; on every target it is what dbt compiled, hooks too");
        }
      }
    }
  }

  private static boolean followsStatementOnTarget(String jinja) {
    Matcher statement = STATEMENT.matcher(jinja);
    return statement.find() && CALL.matcher(jinja).find(statement.end());
  }

  private static Set<String> byTarget(DbtNode node) {
    Set<String> keys = new TreeSet<>();
    node.json()
        .fields("unrendered_config")
        .forEach(
            (key, value) -> {
              if (NAMES_TARGET.matcher(value.element().toString()).find()) {
                keys.add(key);
              }
            });
    CALL.matcher(node.json().text("raw_code"))
        .results()
        .flatMap(call -> BY_TARGET.matcher(call.group(1)).results())
        .forEach(found -> keys.add(found.group(1)));
    keys.removeIf(
        key ->
            !KNOWN.contains(key)
                || TEMPLATES.contains(key)
                || (key.equals("enabled") && node.is("model")));
    return keys;
  }
}
