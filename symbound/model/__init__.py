"""What users declare: classes, parameter sets and samples."""
