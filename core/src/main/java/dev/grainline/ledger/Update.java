package dev.grainline.ledger;

import dev.grainline.model.Ref;
import java.util.function.UnaryOperator;

/** A change to the state of one source or model. */
public record Update(Ref ref, UnaryOperator<NodeState> change) {
  /** Takes it out of the ledger. */
  public static Update forget(Ref ref) {
    return new Update(ref, state -> NodeState.unbuilt(""));
  }
}
