package dev.grainline.openlineage;

import com.google.gson.JsonObject;

/** The facets that events carry, each with the version of its schema that it follows. */
enum Facet {
  PARENT("parent", "1-2-0", "ParentRunFacet"),
  ERROR("errorMessage", "1-0-1", "ErrorMessageRunFacet"),
  SCHEMA("schema", "1-2-0", "SchemaDatasetFacet"),
  COLUMN_LINEAGE("columnLineage", "1-2-0", "ColumnLineageDatasetFacet"),
  DOCUMENTATION("documentation", "1-1-0", "DocumentationDatasetFacet"),
  STATISTICS("outputStatistics", "1-0-2", "OutputStatisticsOutputDatasetFacet"),
  ASSERTIONS("dataQualityAssertions", "1-1-0", "DataQualityAssertionsDatasetFacet");

  static final String PRODUCER = "pkg:maven/dev.grainline/grainline-core";

  private final String key;
  private final String schemaUrl;

  Facet(String key, String version, String type) {
    this.key = key;
    this.schemaUrl =
        "https://openlineage.io/spec/facets/%s/%s.json#/$defs/%s".formatted(version, type, type);
  }

  /** Adds this facet to a run or a dataset, and gives it to be filled in. */
  JsonObject addTo(JsonObject owner) {
    String group =
        switch (this) {
          case STATISTICS -> "outputFacets";
          case ASSERTIONS -> "inputFacets";
          default -> "facets";
        };
    if (!owner.has(group)) {
      owner.add(group, new JsonObject());
    }
    JsonObject facet = new JsonObject();
    facet.addProperty("_producer", PRODUCER);
    facet.addProperty("_schemaURL", schemaUrl);
    owner.getAsJsonObject(group).add(key, facet);
    return facet;
  }
}
