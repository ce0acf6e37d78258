package dev.grainline.dbt.internal;

import static java.util.stream.Collectors.joining;

import dev.grainline.dbt.internal.jinja.Translation;
import dev.grainline.engine.TimeSql;
import dev.grainline.model.Ref;
import dev.grainline.project.internal.dbt.DbtNode;
import dev.grainline.project.internal.dbt.Json;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Makes an {@code incremental} model of a microbatch, under a view that has dbt's columns. It reads
 * timed copies of its inputs, since a source that is timed hides its rows before {@code start} from
 * every reader.
 */
final class Microbatches {
  private final Importing in;
  private final Map<String, Ref> timed = new HashMap<>();

  Microbatches(Importing in) {
    this.in = in;
  }

  /** Tells whether the node is a microbatch that could be written so. */
  boolean write(DbtNode node, Translation sql) {
    Json config = node.config();
    List<DbtNode> cut =
        in.parents(node).stream()
            .filter(parent -> !parent.config().text("event_time").isEmpty())
            .toList();
    Optional<List<String>> columns = in.tables().names(node);
    Optional<String> shown =
        columns
            .map(names -> names.stream().map(DbtModels::name).collect(joining(", ")))
            .or(
                () ->
                    Optional.of("* exclude (ds)")
                        .filter(unused -> in.dbt().engine().equals("duckdb")));
    boolean hasDs =
        columns
            .map(names -> names.contains(TimeSql.DS))
            .orElseGet(() -> sql.template().matches("(?is).*\\bds\\b.*"));
    if (!node.materialized().equals("incremental")
        || !config.text("incremental_strategy").equals("microbatch")
        || !config.text("begin").matches("\\d{4}-\\d\\d-\\d\\d.*")) {
      return false;
    }
    if (cut.isEmpty()
        || shown.isEmpty()
        || hasDs
        || node.json().text("raw_code").contains(".render()")) {
      in.note(
          node,
          "is not cut into batches, so it also has the rows before "
              + config.text("begin")
              + (shown.isEmpty()
                  ? "; to keep its batches, import again after: dbt docs generate"
                  : ""));
      return false;
    }
    String template = sql.template();
    for (DbtNode parent : cut) {
      Ref copy = timed.computeIfAbsent(parent.id(), unused -> timedCopy(parent));
      template =
          Names.aliased(
              template.replace(in.names().tag(parent), Names.tag(copy)),
              copy,
              parent.table().name());
    }
    String start = firstBatch(config.text("begin"), config.text("batch_size"));
    in.made().startBy(start.substring(0, 10));
    Ref own = in.names().of(node);
    Ref batches = in.names().free(Ref.model(own.name() + "_batches"));
    in.made()
        .declare(batches, in.folder(node))
        .set("materialization", "incremental")
        .set("partition", config.text("batch_size"))
        .set("time", config.text("event_time"))
        .set("start", start)
        .flag("partial")
        .setAll("vars", sql.vars());
    in.made().sql(batches, template);
    in.made().sql(own, "select " + shown.get() + "\nfrom " + Names.tag(batches));
    in.note(
        node, "its batches are the partitions of " + batches.name() + ", and it is a view of them");
    return true;
  }

  /** dbt begins with the whole batch that holds {@code begin}. */
  private static String firstBatch(String begin, String size) {
    return switch (size) {
      case "year" -> begin.substring(0, 4) + "-01-01";
      case "month" -> begin.substring(0, 7) + "-01";
      case "hour" ->
          begin.length() >= 13 ? begin.substring(0, 10) + "T" + begin.substring(11, 13) : begin;
      default -> begin.substring(0, 10);
    };
  }

  private Ref timedCopy(DbtNode parent) {
    Ref whole = in.names().of(parent);
    Ref copy = in.names().free(new Ref(whole.isSource(), whole.name() + "_by_time"));
    String time = parent.config().text("event_time");
    if (whole.isSource()) {
      in.made()
          .declare(copy, parent.json().text("source_name"))
          .set("table", in.dbt().place(parent))
          .set("time", time)
          .set("ready", "clock")
          .set("late", "100 years");
      in.made()
          .comment(
              copy,
              "The table of "
                  + whole
                  + ", for the models that read it a partition at a time.\nEach run compares its rows as far back as late says; shorten that for a large table.");
    } else {
      in.made().declare(copy, in.folder(parent)).set("from", whole.toString()).set("time", time);
      in.made().comment(copy, whole + ", for the models that read it a partition at a time.");
    }
    return copy;
  }
}
