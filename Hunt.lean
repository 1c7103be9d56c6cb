module

public import Hunt.Certificate.Bounds
public import Hunt.Certificate.Irrational
public import Hunt.Certificate.Scale
public import Hunt.Certificate.Series
public import Hunt.Certificate.Tactic
public import Hunt.Certificate.Vectors
public import Hunt.Export.Statement
public import Hunt.Tactic
