package dev.grainline.run.internal.compare;

import dev.grainline.materialization.ModelNode;
import dev.grainline.sql.Column;
import java.util.List;
import java.util.Optional;

/**
 * Rows that are about to be published, as relations that can stand after FROM with an alias.
 *
 * @param rows those that were written
 * @param table the whole table as it will be
 * @param rejects those that were set aside with them, if the model quarantines
 */
public record NewRows(
    ModelNode model, List<Column> columns, String rows, String table, Optional<String> rejects) {}
