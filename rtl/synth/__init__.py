"""What prepares and checks the synthesis tools' files."""
