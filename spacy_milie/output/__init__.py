"""Writers and display: triples to tables, graphs and pages."""
