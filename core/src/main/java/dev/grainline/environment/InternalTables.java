package dev.grainline.environment;

import dev.grainline.engine.Layout;
import dev.grainline.engine.Publication;
import dev.grainline.engine.Session;
import dev.grainline.engine.Write;
import dev.grainline.ingest.internal.manifest.Manifest;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.SourceNode;
import dev.grainline.model.Source;
import dev.grainline.model.SourceKeys;
import dev.grainline.run.Warehouse;
import dev.grainline.run.internal.build.InputChanges;
import dev.grainline.sql.Column;
import dev.grainline.sql.Sql;
import dev.grainline.sql.TableName;
import dev.grainline.time.PartitionSize;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Copies to production what Grainline keeps beside an environment's sources and models: imports,
 * digests and observations. What production has captured or observed itself cannot be had again,
 * and stays.
 */
final class InternalTables {
  private static final Pattern OF_MODEL = Pattern.compile("(digests\\d*|observed)_model_(.+)");

  private final Warehouse production;
  private final Warehouse environment;
  private final Session session;
  private final Publication publication;
  private final List<String> manifests = new ArrayList<>();

  InternalTables(
      Warehouse production, Warehouse environment, Session session, Publication publication) {
    this.production = production;
    this.environment = environment;
    this.session = session;
    this.publication = publication;
  }

  /** A write of one table's rows to another. */
  static Write copy(
      Session session, TableName from, TableName to, Layout layout, Write.Scope scope) {
    List<Column> columns = session.columns(from).orElseThrow();
    String rows =
        Sql.select(
            columns.stream()
                .map(column -> session.dialect().asStored(column.sql(), column.stored()))
                .toList(),
            from.sql());
    return new Write(
        to,
        columns,
        layout,
        scope,
        List.of(rows + (scope instanceof Write.Slice slice ? Sql.where(slice.condition()) : "")));
  }

  void stage(Node node) {
    if (node instanceof SourceNode source) {
      stage(source.declared());
      return;
    }
    String own = environment.states().identity(node.ref()).name();
    for (TableName table : session.tables(environment.project().places().internalSchema())) {
      Matcher name = OF_MODEL.matcher(table.name());
      if (name.matches() && name.group(2).equalsIgnoreCase(own)) {
        TableName theirs =
            production
                .project()
                .places()
                .internal(name.group(1), production.states().identity(node.ref()));
        if (!name.group(1).equals(InputChanges.OBSERVATIONS) || !session.exists(theirs)) {
          publication.stageUnread(copy(session, table, theirs, Layout.PLAIN, new Write.Whole()));
        }
      }
    }
  }

  /** Lists the imports, once their rows are published. */
  void finish() {
    manifests.forEach(session::execute);
  }

  /** Until its list of imports is back, a source counts as one that was never imported. */
  private void stage(Source source) {
    List<TableName> from = environment.sources().tables(source);
    List<TableName> to = production.sources().tables(source);
    if (source.settings().has(SourceKeys.UPDATED_AT) && session.exists(to.get(0))) {
      return;
    }
    TableName own = environment.project().places().internal(Manifest.TABLE);
    TableName theirs = production.project().places().internal(Manifest.TABLE);
    String condition = Sql.where("source = " + Sql.text(source.name()));
    session.create(theirs, session.columns(own).orElseThrow(), Layout.PLAIN);
    session.execute("DELETE FROM " + theirs.sql() + condition);
    manifests.add("INSERT INTO " + theirs.sql() + " SELECT * FROM " + own.sql() + condition);
    Layout layout = new Layout(SourceKeys.time(source), PartitionSize.DAY, List.of(), true);
    for (int i = 0; i < Math.min(from.size(), to.size()); i++) {
      Optional<List<Column>> columns = session.columns(from.get(i));
      if (columns.isPresent()) {
        boolean isTimed =
            layout.timeColumn().flatMap(name -> Column.find(columns.get(), name)).isPresent();
        publication.stageUnread(
            copy(
                session,
                from.get(i),
                to.get(i),
                isTimed ? layout : Layout.PLAIN,
                new Write.Whole()));
      }
    }
  }
}
