package dev.grainline.additivity;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** One entity holds one value of a dimension for so long. Either may be {@link #ANY}. */
record Claim(String entity, String dimension, Stay stay) {
  static final String ANY = "*";

  /** The windows over which the claims make a dimension single-valued for an entity. */
  static List<Stay> stays(List<Claim> claims, String entity, String dimension) {
    if (dimension.equals(entity)) {
      return List.of(Stay.ALWAYS);
    }
    List<Stay> stays = new ArrayList<>();
    for (Claim claim : claims) {
      if ((claim.entity.equals(entity) || claim.entity.equals(ANY))
          && (claim.dimension.equals(dimension) || claim.dimension.equals(ANY))) {
        stays.add(claim.stay);
      }
    }
    return stays;
  }

  static Stay longest(List<Claim> claims, String entity, String dimension) {
    List<Stay> stays = stays(claims, entity, dimension);
    return stays.isEmpty() ? Stay.NEVER : Collections.max(stays);
  }

  /** What some claims say of the columns' new names. */
  static List<Claim> renamed(List<Claim> claims, Renaming renaming) {
    List<Claim> renamed = new ArrayList<>();
    for (Claim claim : claims) {
      for (String who : names(claim.entity, renaming)) {
        for (String what : names(claim.dimension, renaming)) {
          renamed.add(new Claim(who, what, claim.stay));
        }
      }
    }
    return renamed;
  }

  private static List<String> names(String name, Renaming renaming) {
    return name.equals(ANY) ? List.of(ANY) : renaming.of(name);
  }

  Claim atMost(Stay limit) {
    return new Claim(entity, dimension, stay.and(limit));
  }
}
