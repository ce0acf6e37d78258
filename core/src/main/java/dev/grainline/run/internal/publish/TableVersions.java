package dev.grainline.run.internal.publish;

import com.google.gson.JsonObject;
import dev.grainline.ledger.Entry;
import dev.grainline.ledger.Published;
import dev.grainline.materialization.Node;
import dev.grainline.materialization.SourceNode;
import dev.grainline.materialization.Timing;
import dev.grainline.model.SourceKeys;
import dev.grainline.run.Bench;
import dev.grainline.run.Warehouse;
import dev.grainline.sql.TableName;
import java.util.List;
import java.util.Optional;

/**
 * Notes in the ledger the versions that tables get with no publish, so that they can be read later.
 */
public final class TableVersions {
  private TableVersions() {}

  /**
   * The table whose versions are a source's or model's. A view, or a user's own table, has none.
   */
  public static Optional<TableName> table(Warehouse warehouse, Node node) {
    if (node instanceof SourceNode source) {
      boolean isCopied =
          SourceKeys.isReplayable(source.declared()) || SourceKeys.isRemote(source.declared());
      return isCopied
          ? Optional.of(warehouse.sources().tables(source.declared()).get(0))
          : Optional.empty();
    }
    return warehouse
        .states()
        .get(node.ref())
        .published()
        .filter(table -> table.form() != Timing.Form.VIEW)
        .map(Published::storage);
  }

  /** The entry for its present version; none where versions are not kept. */
  public static List<Entry> entry(Warehouse warehouse, Bench bench, Node node) {
    return table(warehouse, node)
        .flatMap(bench.session().storage()::version)
        .map(
            version -> {
              JsonObject body = new JsonObject();
              body.addProperty("version", version);
              return new Entry(Entry.VERSION, node.ref(), body);
            })
        .stream()
        .toList();
  }
}
