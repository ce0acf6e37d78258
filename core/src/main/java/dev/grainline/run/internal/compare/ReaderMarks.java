package dev.grainline.run.internal.compare;

import dev.grainline.diagnostic.GrainlineException;
import dev.grainline.engine.Publication;
import dev.grainline.ledger.NodeState;
import dev.grainline.ledger.Published;
import dev.grainline.ledger.States;
import dev.grainline.ledger.Update;
import dev.grainline.ledger.internal.change.Change;
import dev.grainline.ledger.internal.change.ColumnSet;
import dev.grainline.ledger.internal.change.Readers;
import dev.grainline.ledger.internal.change.StoredShape;
import dev.grainline.materialization.ModelNode;
import dev.grainline.materialization.Timing;
import dev.grainline.plan.Edit;
import dev.grainline.plan.Want;
import dev.grainline.plan.internal.ColumnUse;
import dev.grainline.run.Bench;
import dev.grainline.run.internal.build.Attempts;
import dev.grainline.run.internal.session.BuildContext;
import dev.grainline.time.IntervalSet;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Gives the marks that a model's readers get before it changes. Only a run spares any. */
public final class ReaderMarks {
  /** Comparing failed, and with it the publication. The next one is not compared. */
  public static final class Uncompared extends RuntimeException {
    private static final long serialVersionUID = 1L;
  }

  private final BuildContext build;
  private boolean compares;

  public ReaderMarks(BuildContext build, Want want) {
    this.build = build;
    this.compares = want.isCatchUp();
  }

  /** For all that was built from these times. */
  public List<Update> all(ModelNode model, IntervalSet times) {
    return build.states().changing(model.ref(), times, build.project().zone());
  }

  /** For rows that are staged. Where they are written in place, another session sees the old. */
  public List<Update> ofWrite(Publication publication, NewRows rows, IntervalSet times) {
    ModelNode model = rows.model();
    List<Update> marks;
    try (Bench other = build.warehouse().bench(model.name())) {
      Bench old = publication.isTransaction() ? other : build.bench();
      marks = compares ? comparison(old, rows).ofWrite(times) : all(model, times);
    } catch (GrainlineException error) {
      giveUp(error);
      throw new Uncompared();
    }
    return model.calendar().isEmpty() ? withTests(model, marks) : marks;
  }

  /** For a finished replacement, whose state is given. */
  public List<Update> ofReplacement(NewRows rows, NodeState replacement) {
    IntervalSet times = IntervalSet.ALL.minus(replacement.expired());
    if (compares) {
      try {
        return withTests(
            rows.model(), comparison(build.bench(), rows).ofReplacement(times, replacement));
      } catch (GrainlineException error) {
        giveUp(error);
      }
    }
    return withTests(rows.model(), all(rows.model(), times));
  }

  /**
   * For a view that is edited or has other columns. It has no rows to compare, so its columns are
   * compared by their fingerprints.
   */
  public List<Update> ofRedefinedView(ModelNode view, String shape) {
    States states = build.states();
    NodeState state = states.get(view.ref());
    Optional<Published> old =
        state.published().filter(table -> compares && table.form() == Timing.Form.VIEW);
    ColumnSet changed =
        old.flatMap(table -> table.imprint().columns())
            .flatMap(
                before ->
                    ColumnUse.asStored(
                            build.project(),
                            states,
                            view,
                            new WarehouseColumns(states, build.bench()))
                        .map(use -> before.changedIn(use.map())))
            .orElse(ColumnSet.ALL);
    if (changed.isAll()) {
      return withTests(view, all(view, IntervalSet.ALL));
    }
    StoredShape before = StoredShape.of(old.orElseThrow().shape());
    StoredShape after = StoredShape.of(shape);
    Change change =
        new Change(
            IntervalSet.ALL,
            read ->
                changed.reaches(read) || !before.agrees(after, read)
                    ? IntervalSet.ALL
                    : IntervalSet.EMPTY);
    List<Update> marks = new ArrayList<>(all(view, state.untold()));
    marks.addAll(new Readers(states, view.ref(), build.project().zone()).marks(change));
    marks.addAll(ReadingTests.ofAll(build.warehouse(), view));
    return marks;
  }

  private RowComparison comparison(Bench old, NewRows rows) {
    return new RowComparison(build.warehouse(), build.bench(), old::session, rows);
  }

  private void giveUp(GrainlineException error) {
    if (Attempts.endsTheRun(error)) {
      throw error;
    }
    compares = false;
  }

  private List<Update> withTests(ModelNode model, List<Update> marks) {
    List<Update> all = new ArrayList<>(marks);
    if (Edit.of(model, build.states()) == Edit.REBUILD) {
      all.addAll(ReadingTests.ofAll(build.warehouse(), model));
    }
    return all;
  }
}
