package dev.grainline.dbt.internal;

import static dev.grainline.sql.Sql.quote;

import dev.grainline.dbt.internal.jinja.NodeTranslator;
import dev.grainline.dbt.internal.jinja.Translation;
import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.model.Ref;
import dev.grainline.project.internal.dbt.DbtArtifacts;
import dev.grainline.project.internal.dbt.DbtNode;
import dev.grainline.project.internal.dbt.Json;
import dev.grainline.sql.Value;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Brings over models and snapshots. */
final class DbtModels {
  /** The words that some engine does not take as a bare name. */
  private static final Set<String> RESERVED =
      Set.of(
          """
      all alter analyse analyze and anti any array as asc asof asymmetric at authorization between binary both by case cast check collate collation column concurrently constraint create cross cube \
      current_catalog current_date current_path current_role current_schema current_time current_timestamp current_user deallocate default deferrable delete desc describe distinct do drop else end escape except \
      execute exists extract false fetch for foreign freeze from full glob grant group grouping having ilike in initially inner insert intersect into is isnull join lambda lateral leading left like limit listagg \
      localtime localtimestamp natural normalize not notnull null offset on only or order outer overlaps pivot placing positional prepare primary qualify recursive references returning right rollup select \
      semi session_user show similar skip some summarize symmetric table tablesample then to trailing trim true union unique unnest unpack unpivot user using values variadic verbose when where window with"""
              .split(" "));

  private final Importing in;
  private final Set<String> done = new HashSet<>();
  private final Microbatches microbatches;

  DbtModels(Importing in) {
    this.in = in;
    this.microbatches = new Microbatches(in);
  }

  /** A name as SQL, in quotes if it needs them. */
  static String name(String name) {
    return name.matches("[a-z_][a-z0-9_]*") && !RESERVED.contains(name) ? name : quote(name);
  }

  /** Parents come first, since one that is left to dbt is read as a source. */
  void write() {
    Deque<DbtNode> open =
        new ArrayDeque<>(
            Stream.concat(in.all("model").stream(), in.all("snapshot").stream()).toList());
    Set<String> begun = new HashSet<>();
    while (!open.isEmpty()) {
      DbtNode node = open.element();
      if (begun.add(node.id())) {
        in.parents(node).stream()
            .filter(parent -> parent.is("model") || parent.is("snapshot"))
            .forEach(open::push);
      } else if (done.add(open.pop().id())) {
        write(node);
      }
    }
    writeDisabled();
  }

  private void write(DbtNode node) {
    if (node.json().text("language").equals("python")) {
      leaveToDbt(node, "it is a Python model");
      return;
    }
    NodeTranslator translator = in.translator(node);
    Optional<Translation> sql = translator.query();
    if (sql.isEmpty() && node.json().at("compiled_code").isAbsent()) {
      throw GrainlineException.invalid(
          in.project().place(node)
              + ": dbt's manifest has no compiled SQL for it\n  in the dbt project, run: dbt compile");
    }
    if (sql.isEmpty() || readsItself(node, sql.get())) {
      leaveToDbt(
          node,
          "its SQL reads the rows that it has built. If only is_incremental() does so, import again after: dbt compile --full-refresh");
      return;
    }
    if (node.json().at("compiled_code").isAbsent()) {
      in.note(
          node,
          "dbt has not compiled it, so its translation is not checked; to check it, import again after: dbt compile");
    }
    write(node, translator, sql.get(), translator.enabled(true));
  }

  private void write(
      DbtNode node, NodeTranslator translator, Translation sql, Optional<String> enabled) {
    Ref ref = in.names().of(node);
    Draft keys = in.made().declare(ref, in.folder(node));
    in.report().count(node.type());
    in.report().add(in.project().place(node), sql, true);
    Translation own = new Translation(in.aliased(node, sql.template()), sql.vars(), sql.frozen());
    if (node.is("snapshot")) {
      new Snapshot(in, node).write(own);
    } else if (!microbatches.write(node, own)) {
      keys.set("materialization", kind(node, ref)).setAll("vars", own.vars());
      in.made().sql(ref, own.template());
    }
    enabled.ifPresent(template -> keys.set("enabled", template));
    in.place(node, ref, keys);
    in.describe(node, keys);
    contract(node, keys);
    DbtHooks.ofModel(in, node, translator, keys);
  }

  /**
   * dbt compiles none of these, so they come over only if all of their SQL has an equivalent, and a
   * var can enable them.
   */
  private void writeDisabled() {
    for (DbtNode node : in.dbt().disabled()) {
      if (node.is("model") && done.add(node.id())) {
        NodeTranslator translator = in.translator(node);
        Optional<String> enabled = translator.enabled(false);
        Optional<Translation> sql =
            translator
                .query()
                .filter(
                    unused ->
                        node.json().text("language").equals("sql")
                            && !node.config().text("incremental_strategy").equals("microbatch"));
        if (sql.isPresent()) {
          write(node, translator, sql.get(), enabled);
          if (enabled.isEmpty()) {
            in.made().declare(in.names().of(node), "").set("enabled", new Value.Flag(false));
          }
          continue;
        }
      }
      if (!node.is("test")) {
        in.leaveOut(node, "the " + node.type() + " " + node.name() + " is not enabled in dbt");
      }
    }
  }

  private static boolean readsItself(DbtNode node, Translation sql) {
    return !sql.frozen().isEmpty()
        && Pattern.compile(
                "(?<!['\"\\w])(?:\"[^\"]+\"\\.)?\"?"
                    + Pattern.quote(node.table().schema())
                    + "\"?\\.\"?"
                    + Pattern.quote(node.table().name())
                    + "(?!\\w)")
            .matcher(sql.template())
            .find();
  }

  private void leaveToDbt(DbtNode node, String reason) {
    Ref source = in.names().leaveToDbt(node);
    in.describe(node, in.made().declare(source, "dbt").set("table", in.dbt().place(node)));
    in.made()
        .comment(source, "dbt still builds this table, from " + in.project().place(node) + ".");
    in.leaveOut(node, "dbt's table is read as " + source + ", since " + reason);
  }

  private String kind(DbtNode node, Ref ref) {
    if (node.isEphemeral() || node.materialized().equals("view")) {
      return "";
    }
    if (!node.materialized().equals("table")) {
      String better =
          node.json().text("raw_code").matches("(?s).*\\bjoin\\s+\\{\\{\\s*this\\b.*")
              ? "cumulative"
              : node.config().texts("unique_key").isEmpty()
                      || node.config().text("incremental_strategy").equals("insert_overwrite")
                  ? "incremental"
                  : "scd1 or deduped";
      String note =
          node.materialized().equals("incremental")
              ? "was incremental, and is a table: it is built whole, so it keeps no row that its inputs have lost. To build only what is new, move it to "
                  + better
              : "was materialized as " + node.materialized() + ", and is a table";
      in.note(node, note);
      in.made().comment(ref, "This " + note.replace(". To", ".\nTo") + ".");
    }
    return "table";
  }

  /** An enforced contract gives types, and tests for the constraints that a row can break. */
  private void contract(DbtNode node, Draft keys) {
    for (Json index : node.config().items("indexes")) {
      in.leaveOut(
          node,
          "its index on " + String.join(", ", index.texts("columns")) + "; list it under indexes");
    }
    if (!node.config().isTrue("contract", "enforced")) {
      return;
    }
    node.json()
        .fields("columns")
        .forEach(
            (name, column) -> {
              new DbtArtifacts.StoredColumn(name, column.text("data_type"))
                  .portableType()
                  .ifPresent(type -> keys.column(name).set("type", type.toString()));
              column
                  .items("constraints")
                  .forEach(constraint -> constrain(node, keys, constraint, List.of(name)));
            });
    node.json()
        .items("constraints")
        .forEach(constraint -> constrain(node, keys, constraint, constraint.texts("columns")));
  }

  private void constrain(DbtNode node, Draft keys, Json constraint, List<String> columns) {
    switch (constraint.text("type")) {
      case "not_null" ->
          columns.forEach(
              name -> keys.column(name).add("tests", new Draft().set("not_null", new Draft())));
      case "primary_key" -> keys.set("grain", columns);
      case "unique" -> keys.add("tests", new Draft().set("unique", columns));
      case "check" ->
          keys.add("tests", new Draft().set("expression", constraint.text("expression")));
      default -> in.leaveOut(node, "its " + constraint.text("type") + " constraint");
    }
  }
}
