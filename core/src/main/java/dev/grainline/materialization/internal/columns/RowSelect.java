package dev.grainline.materialization.internal.columns;

import dev.grainline.diagnostic.Location;
import dev.grainline.sql.Sql;
import dev.grainline.template.Template;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Traces expressions of the YAML files as the one SELECT that they become. */
record RowSelect(Tracer tracer, Flow rows, String alias, String ds) {

  List<TracedColumn> of(List<Tracer.Item> items, Optional<Template> where) {
    Location at = items.isEmpty() ? where.orElseThrow().at() : items.get(0).sql().at();
    List<Template.Part> parts = new ArrayList<>();
    parts.add(new Template.Code(items.isEmpty() ? "SELECT 1 AS one" : "SELECT ", at));
    String joint = "(";
    for (Tracer.Item item : items) {
      add(parts, joint, item.sql(), "\n) AS " + Sql.quote(item.name()));
      joint = ", (";
    }
    parts.add(new Template.Code(" FROM ", at));
    parts.add(new Template.Hole(Template.Kind.THIS, "", at));
    parts.add(new Template.Code(" AS " + Sql.quote(alias), at));
    where.ifPresent(sql -> add(parts, " WHERE (", sql, "\n)"));

    Flow result = new SqlTrace(tracer, new Template(parts, at), Optional.of(rows)).result();
    if (items.isEmpty()) {
      return List.of();
    }
    if (result.unlisted().isEmpty() && result.columns().size() == items.size()) {
      return IntStream.range(0, items.size())
          .mapToObj(i -> result.columns().get(i).named(items.get(i).name()))
          .toList();
    }
    Set<ColumnRef> any = tracer.giveUp().from();
    return items.stream().map(item -> TracedColumn.from(item.name(), any)).toList();
  }

  private void add(List<Template.Part> parts, String before, Template sql, String after) {
    parts.add(new Template.Code(before, sql.at()));
    for (Template.Part part : sql.parts()) {
      boolean isDs =
          part instanceof Template.Hole hole
              && hole.kind() == Template.Kind.DS
              && rows.listed(ds).isPresent();
      parts.add(isDs ? new Template.Code(Sql.quote(ds), part.at()) : part);
    }
    parts.add(new Template.Code(after, sql.at()));
  }
}
