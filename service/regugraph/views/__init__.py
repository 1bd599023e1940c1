"""Results as people see them: text, figures, the report and exports."""
