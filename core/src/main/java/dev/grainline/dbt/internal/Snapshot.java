package dev.grainline.dbt.internal;

import static java.util.stream.Collectors.joining;

import dev.grainline.dbt.internal.jinja.Translation;
import dev.grainline.materialization.Versions;
import dev.grainline.model.Ref;
import dev.grainline.project.internal.dbt.DbtNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Makes an {@code scd2} that takes over a dbt snapshot's table, under a view that has dbt's
 * columns.
 */
final class Snapshot {
  private static final String UPDATED = "dbt_updated_at";
  private static final String KEY = "dbt_unique_key";
  private static final String DELETED = "dbt_is_deleted";

  private final Importing in;
  private final DbtNode node;
  private final Ref own;
  private final String updatedAt;
  private final List<String> writtenKey;
  private final boolean hasPlainKey;
  private final List<String> key;
  private final String deletions;

  Snapshot(Importing in, DbtNode node) {
    this.in = in;
    this.node = node;
    this.own = in.names().of(node);
    this.updatedAt = node.config().text("updated_at");
    this.writtenKey = node.config().texts("unique_key");
    this.hasPlainKey = writtenKey.stream().allMatch(column -> column.matches("\\w+"));
    this.key = hasPlainKey ? writtenKey : List.of(KEY);
    this.deletions =
        node.config().isTrue("invalidate_hard_deletes")
            ? "invalidate"
            : node.config().text("hard_deletes").replace("ignore", "");
  }

  void write(Translation sql) {
    Ref versions = in.names().free(Ref.model(own.name() + "_versions"));
    Draft keys =
        in.made()
            .declare(versions, in.folder(node))
            .set("materialization", "scd2")
            .set("grain", key)
            .set("start", in.yesterday().toString())
            .setAll("vars", sql.vars());
    in.made().startBy(in.yesterday().toString());
    Optional<DbtNode> logged = loggable(sql.template());
    String query = sql.template();
    if (logged.isPresent()) {
      Ref log = in.names().free(Ref.source(own.name() + "_log"));
      in.made()
          .declare(log, logged.get().json().text("source_name"))
          .set("table", in.dbt().place(logged.get()))
          .set("updated_at", updatedAt)
          .set("late", "100 years")
          .set("ready", "clock");
      in.made().comment(log, "Each run logs the rows that have changed, for " + versions + ".");
      query =
          Names.aliased(
              query.replace(in.names().tag(logged.get()), Names.tag(log)),
              log,
              logged.get().table().name());
      keys.set("feed", "changes").set("time", updatedAt).flag("batch").flag("partial");
    } else {
      keys.set("partition", "hour");
      in.note(node, own.name() + " is observed, so it keeps one version of a key an hour");
    }
    boolean checks = node.config().text("strategy").equals("check");
    keys.set(
        "track",
        checks
            ? node.config().texts("check_cols").stream()
                .filter(name -> !name.equals("all"))
                .toList()
            : List.of(column(UPDATED)));
    List<String> added =
        new ArrayList<>(
            updatedAt.isEmpty() ? List.of() : List.of(updatedAt + " as " + column(UPDATED)));
    added.addAll(computedKey());
    if (deletions.equals("new_record")) {
      added.add("'False' as " + column(DELETED));
      in.note(node, "from now on, a deletion closes a version and adds no record");
    }
    in.made()
        .sql(
            versions,
            added.isEmpty()
                ? query
                : "select *, "
                    + String.join(", ", added)
                    + "\nfrom (\n"
                    + query
                    + "\n) as snapped");
    takeOver(keys);
    in.made().sql(own, view(versions, logged.isPresent()));
    in.note(
        node,
        own.name()
            + " is a view of the scd2 "
            + versions.name()
            + ", in which its history goes on");
  }

  /**
   * The source whose rows the query only filters or narrows, if each change of those can be logged.
   */
  private Optional<DbtNode> loggable(String template) {
    List<DbtNode> parents = in.parents(node);
    if (!node.config().text("strategy").equals("timestamp")
        || !updatedAt.matches("\\w+")
        || !deletions.isEmpty()
        || parents.size() != 1
        || !in.names().of(parents.get(0)).isSource()) {
      return Optional.empty();
    }
    String bare = template.replaceAll("(?s)--[^\n]*|/\\*.*?\\*/|\\{\\{!.*?}}", " ").strip();
    return Optional.of(parents.get(0))
        .filter(
            source ->
                bare.matches(
                    "(?is)select\\s+(\\*|\\w+(\\s*,\\s*\\w+)*)\\s+from\\s+"
                        + Pattern.quote(in.names().tag(source))
                        + "(\\s+where\\s(?!.*\\b(select|qualify|limit|group|now|current_\\w+)\\b).*)?"));
  }

  private void takeOver(Draft keys) {
    if (in.tables().isMissing(node)) {
      in.note(node, "dbt has not built it, so its history starts now");
      return;
    }
    Ref former = in.names().free(Ref.source(own.name() + "_in_dbt"));
    in.made().declare(former, "dbt").set("table", in.dbt().place(node));
    in.made()
        .comment(
            former, "The history that dbt has kept. It is read on every build: do not drop it.");
    String validTo = column("dbt_valid_to");
    List<String> added = new ArrayList<>(computedKey());
    if (!openEnd().isEmpty()) {
      added.add("nullif(" + validTo + ", " + openEnd() + ") as closed_at");
      validTo = "closed_at";
    }
    if (!added.isEmpty()) {
      Ref view = in.names().free(Ref.model(former.name()));
      in.made().declare(view, in.folder(node));
      in.made().sql(view, "select *, " + String.join(", ", added) + "\nfrom " + Names.tag(former));
      former = view;
    }
    keys.in("takes_over")
        .set("from", former.toString())
        .set("valid_from", column("dbt_valid_from"))
        .set("valid_to", validTo);
  }

  private String view(Ref versions, boolean isLogged) {
    String from = updatedAt.isEmpty() ? Versions.VALID_FROM : column(UPDATED);
    String over = " over (partition by " + String.join(", ", key) + " order by valid_from)";
    String to = "lead(" + from + ")" + over;
    if (!deletions.isEmpty()) {
      to =
          "case\n    when lead(valid_from)"
              + over
              + " = valid_to then "
              + to
              + "\n    when not is_current"
              + (deletions.equals("new_record") ? " and " + column(DELETED) + " = 'False'" : "")
              + " then valid_to\n  end";
    }
    String id =
        Stream.concat(key.stream(), Stream.of(from))
            .map(part -> "coalesce(cast(" + part + " as varchar), '')")
            .collect(joining(" || '|' || "));
    Map<String, String> computed = new LinkedHashMap<>();
    if (isLogged) {
      computed.put(updatedAt.toLowerCase(Locale.ROOT), from);
    }
    computed.put(
        column("dbt_scd_id"),
        in.dbt().engine().equals("trino")
            ? "lower(to_hex(md5(to_utf8(" + id + "))))"
            : "md5(" + id + ")");
    computed.put(column(UPDATED), from);
    computed.put(column("dbt_valid_from"), from);
    computed.put(
        column("dbt_valid_to"),
        openEnd().isEmpty() ? to : "coalesce(" + to + ", " + openEnd() + ")");
    List<String> items = new ArrayList<>();
    Optional<List<String>> known = in.tables().names(node);
    if (known.isEmpty()) {
      items.add(others());
    }
    for (String name : known.orElse(List.copyOf(computed.keySet()))) {
      String value = computed.getOrDefault(name.toLowerCase(Locale.ROOT), name);
      if (!value.equals(name)) {
        items.add(
            value.replaceAll("\\b(valid_from|valid_to)\\b", "v.$1")
                + " as "
                + DbtModels.name(name));
      } else if (known.isPresent() || in.dbt().engine().equals("duckdb")) {
        items.add(DbtModels.name(name));
      }
    }
    return "select\n  " + String.join(",\n  ", items) + "\nfrom " + Names.tag(versions) + " as v";
  }

  /** The entity's own columns, where they are not known by name. */
  private String others() {
    if (!in.dbt().engine().equals("duckdb")) {
      in.note(
          node,
          "it also has valid_from, valid_to and is_current; for dbt's columns alone, import again after: dbt docs generate");
      return "*";
    }
    return "* exclude (valid_from, valid_to, is_current"
        + (updatedAt.isEmpty() ? "" : ", " + column(UPDATED))
        + (hasPlainKey ? "" : ", " + KEY)
        + ")";
  }

  private List<String> computedKey() {
    return hasPlainKey
        ? List.of()
        : List.of(
            (writtenKey.size() == 1
                    ? writtenKey.get(0)
                    : writtenKey.stream()
                        .map(part -> "cast(" + part + " as varchar)")
                        .collect(joining(" || '|' || ")))
                + " as "
                + KEY);
  }

  private String openEnd() {
    return node.config().text("dbt_valid_to_current");
  }

  /** The name that the snapshot gives one of dbt's columns. */
  private String column(String usual) {
    String chosen = node.config().text("snapshot_meta_column_names", usual);
    return chosen.isEmpty() ? usual : chosen.toLowerCase(Locale.ROOT);
  }
}
