"""Compares beamcc with Apache Beam on random pipelines."""
